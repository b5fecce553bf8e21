"""An operator who knows the seed and has seats 0 and 2 tries to choose the cards.

Seat 1 is honest: it sends its value when its view asks for it. The operator reads that request,
and may hold it back or drop it. From that moment the search tries every order of its requests.
"""

from contextlib import suppress
from itertools import chain, combinations, permutations, product

import pytest

from tests.support.chains import Chain, ChainedDriver
from tests.support.driving import OPERATOR, Driver, player
from zole import Actor, Command, Rules, Seed, ZoleError
from zole import commands as c
from zole import events as e
from zole.deciding import carry_out
from zole.shuffle import entropy_digest
from zole.sight import view

HONEST, ACCOMPLICES = 1, (0, 2)
SEEDS = (Seed.of(b"a" * 32), Seed.of(b"b" * 32))
OTHER_CHAIN = Chain("ground to suit the honest value")
LOOSE = entropy_digest("ground to suit the honest value")


def requests(table):
    """All that the operator can send, once it has read the honest value."""
    honest = Chain(HONEST).owed(view(table, HONEST))["value"]
    yield c.Reveal(honest), player(HONEST), None
    for seat in ACCOMPLICES:
        for value in (*Chain(seat).values[-4:], OTHER_CHAIN.values[-2], honest):
            yield c.Reveal(value), player(seat), None
        yield c.GiveChain(OTHER_CHAIN.tip), player(seat), LOOSE
        yield c.Unseat(HONEST), player(seat), None
    yield c.Leave(), player(0), None
    yield c.Join(), player(3), LOOSE
    yield c.AddBot("easy"), OPERATOR, LOOSE
    yield c.Concede(), player(0), LOOSE
    yield c.EndWait(), Actor("timeout"), LOOSE
    yield c.RenewSecrets(), OPERATOR, None


def reachable_deals(start):
    """For each record of missed reveals and restores, the deals that can come with it."""
    options, number = list(requests(start)), start.deals_started + 1
    found, seen, stack = {}, set(), [(start, frozenset(), frozenset())]
    while stack:
        table, used, record = stack.pop()
        for index, (action, by, entropy) in enumerate(options):
            if index in used:
                continue
            at = table.turn.deadline if by.kind == "timeout" else table.touched_at
            with suppress(ZoleError):
                draft = carry_out(table, Command(action, by, at or 0, SEEDS, entropy))
                noted = record | {
                    getattr(event, "seat", "restored")
                    for event in draft.events
                    if isinstance(event, e.RevealMissed | e.ChainsEnded)
                }
                after = draft.table
                if after.deals_started == number:
                    found.setdefault(noted, set()).add((after.deal.dealer, after.deal.dealt))
                elif (
                    after.status != "closed"
                    and (step := (after, used | {index}, noted)) not in seen
                ):
                    seen.add(step)
                    stack.append(step)
    return found


def assert_only_recorded_choices(table):
    deals = reachable_deals(table)
    # A restore takes every player's word away from the deal, and the verifiers say so.
    assert deals.pop(frozenset({"restored"}))
    misses = chain.from_iterable(combinations(table.owing, n) for n in range(4))
    assert {record: len(each) for record, each in deals.items()} == dict.fromkeys(
        map(frozenset, misses), 1
    )


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_in_deal_1_each_set_of_missed_reveals_gives_one_deal(order):
    for with_chains in product([True, False], repeat=2):
        chained = {HONEST: True} | dict(zip(ACCOMPLICES, with_chains, strict=True))
        driver = Driver()
        driver.table = None
        driver.send(c.CreateTable(Rules.of(deals=2)), OPERATOR)
        for seat in order:
            assert not driver.table.owing
            tip = Chain(seat).tip if chained[seat] else None
            driver.send(c.Join(seat), player(seat), chain=tip, entropy=LOOSE)
        assert_only_recorded_choices(driver.table)


@pytest.mark.parametrize("chained", [(1,), (0, 1), (1, 2), (0, 1, 2)])
def test_so_it_does_when_values_are_revealed_during_the_deal_before(chained):
    driver = ChainedDriver(chained=chained, table={"first_dealer": 2}, deals=2)
    driver.reveal()
    driver.move(c.Bid("zole"))
    assert_only_recorded_choices(driver.table)


def test_without_chains_the_last_to_send_entropy_chooses():
    def dealt(text):
        driver = Driver()
        driver.move(c.Bid("zole"))
        driver.send(c.Concede(), player(0), entropy=entropy_digest(text))
        return driver.table.deal.dealt

    assert len({dealt(str(attempt)) for attempt in range(20)}) == 20
