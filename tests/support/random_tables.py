"""Tables at which anything may happen, a command at a time."""

from contextlib import suppress

from hypothesis import strategies as st

from tests.support.driving import OPERATOR, SERVICE, Driver, player
from zole import IllegalError, legal_actions, parse_move
from zole import commands as c
from zole.shuffle import entropy_digest


@st.composite
def drivers(draw):
    seats = draw(st.integers(3, 5))
    return Driver(
        seats,
        people=draw(st.integers(1, seats)),
        seed=draw(st.integers(0, 2**32)),
        table={"first_dealer": None},
        all_pass=draw(st.sampled_from(["galds", "galdins", "pule"])),
        mazais=draw(st.booleans()),
        stake=draw(st.sampled_from([0, 5])),
        cut=draw(st.sampled_from(["auto", "manual"])),
        deals=draw(st.integers(1, 4)),
    )


def play_at_random(driver):
    """Yields the table before each command, and once more when it has closed."""
    while driver.table.status != "closed":
        yield driver.table
        driver.now += driver.chance.choice([0, 0, 7, 900])
        _anything(driver, driver.chance)
    yield driver.table


def _anything(driver, chance):
    table, roll = driver.table, chance.random()
    people = [number for number, seat in enumerate(table.seats) if seat.player]
    if table.status == "paused" and roll > 0.3:
        driver.send(c.ResumeTable("other"), OPERATOR)
    elif table.status == "paused" or roll < 0.02:
        with suppress(IllegalError):
            driver.send(*chance.choice(_rare_commands(driver, chance.choice(people))))
    elif roll < 0.1:
        driver.time_out()
    elif roll < 0.15 and (actions := legal_actions(table, seat := chance.choice(people))):
        driver.send(parse_move(chance.choice(actions)), player(seat))
    elif table.seats[driver.seat].is_automatic:
        driver.step()
    else:
        actions = [a for a in legal_actions(table, driver.seat) if a["type"] != "concede"]
        passes = [action for action in actions if action.get("contract") == "pass"]
        action = chance.choice(passes if passes and chance.random() < 0.5 else actions)
        entropy = entropy_digest(str(roll)) if roll > 0.8 else None
        driver.send(parse_move(action), player(driver.seat), entropy=entropy)


def _rare_commands(driver, seat):
    often = [
        (c.PauseTable("dispute"), OPERATOR),
        (c.VoidDeal("fault"), OPERATOR),
        (c.RenewSecrets(), OPERATOR),
        (c.GiveTimeBack(driver.now - 500, driver.now), SERVICE),
        (c.Leave(), player(seat)),
    ]
    return [*often, *often, (c.CloseTable("other"), OPERATOR)]
