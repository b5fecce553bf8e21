"""A player's entropy chain, and tables at which people have one."""

from hashlib import sha256

from tests.support.driving import OPERATOR, Driver, player
from zole import Rules
from zole import commands as c


class Chain:
    """Made from a name, so that a test can make the same one again."""

    def __init__(self, name, length=40):
        self.values = [sha256(str(name).encode()).hexdigest()]
        for _ in range(length):
            self.values.append(sha256(bytes.fromhex(self.values[-1])).hexdigest())
        self.tip = self.values[-1]

    def behind(self, tip):
        return self.values[self.values.index(tip) - 1]

    def owed(self, view):
        """The body of the reveal that a view asks for."""
        return {"value": self.behind(view["reveal"]["tips"][view["you"]])}


class ChainedDriver(Driver):
    """A table of people, where the seats in `chained` gave a tip as they sat down."""

    def __init__(self, seats=3, *, chained=(0, 1, 2), table=None, **rules):
        super().__init__(seats, people=0, deals=1)
        self.table, self.commits = None, []
        self.chains = {seat: Chain(seat) for seat in chained}
        self.send(c.CreateTable(Rules.of(**rules), seats, **(table or {})), OPERATOR)
        for seat in range(seats):
            self.send(c.Join(), player(seat), chain=Chain(seat).tip if seat in chained else None)

    def reveal(self, *seats):
        for seat in seats or self.table.owing:
            value = self.chains[seat].behind(self.table.reveals.tips[seat])
            self.send(c.Reveal(value), player(seat))

    def give_chain(self, seat, name):
        self.chains[seat] = Chain(name)
        return self.send(c.GiveChain(self.chains[seat].tip), player(seat))

    def concede(self):
        """The quickest way to the end of the deal in hand."""
        if self.table.deal.phase == "cutting":
            self.move()
        self.move(c.Bid("zole"))
        self.move(c.Concede())


def eventful_table():
    """Five deals: all reveal, one misses, a restore ends the chains, and a new one counts."""
    driver = ChainedDriver(deals=4)
    driver.reveal()
    driver.reveal(0, 2)
    driver.concede()
    driver.time_out()
    driver.concede()
    driver.reveal()
    driver.send(c.RenewSecrets(), OPERATOR)
    driver.give_chain(1, "new")
    driver.reveal()
    driver.concede()
    driver.concede()
    return driver
