"""Tables at which anything may happen, a command at a time."""

from contextlib import suppress

from hypothesis import strategies as st

from tests.support.chains import Chain
from tests.support.driving import OPERATOR, SERVICE, Driver, player
from zole import IllegalError, Rules, legal_actions, parse_move
from zole import commands as c
from zole.buy_in import least_buy_in, shortfalls
from zole.rules import CHOICES
from zole.shuffle import entropy_digest

_CHAIN = Chain("anyone's", 400)


def rule_options():
    """Every option that changes how a deal is played or paid."""
    return st.fixed_dictionaries(
        {name: st.sampled_from(choices) for name, choices in CHOICES.items()}
        | {"mazais": st.booleans(), "mazais_overcall": st.booleans()},
        optional={"melnais": st.just(False)},
    )


@st.composite
def drivers(draw, buy_in=None):
    """With `buy_in` true, every table is of people who bring barely enough chips."""
    seats, options = draw(st.integers(3, 5)), draw(rule_options())
    options["stake"] = 5 if buy_in else draw(st.sampled_from([0, 5]))
    people = draw(st.integers(1, seats))
    if buy_in or (options["stake"] and draw(st.booleans())):
        options["buy_in"] = least_buy_in(Rules.of(**options), seats) + draw(st.integers(0, 40))
        people = seats
    return Driver(
        seats,
        people=people,
        seed=draw(st.integers(0, 2**32)),
        table={"first_dealer": None},
        deals=draw(st.integers(1, 4)),
        **options,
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
    elif table.status == "paused" or roll < (0.3 if table.deal is None else 0.02):
        with suppress(IllegalError):
            driver.send(*chance.choice(_rare_commands(driver, chance.choice(people))))
    elif table.owing and (roll > 0.95 or (table.awaits_reveals and roll > 0.5)):
        seat = chance.choice(table.owing)
        driver.send(c.Reveal(_CHAIN.behind(table.reveals.tips[seat])), player(seat))
    elif table.awaits_top_up and roll > 0.4:
        seat, chips = chance.choice(list(shortfalls(table).items()))
        driver.send(c.TopUp(chance.choice([1, chips, chips])), player(seat))
    elif table.deal is None or roll < 0.1:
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
        tip = _CHAIN.tip if 0.78 < roll < 0.82 else None
        driver.send(parse_move(action), player(driver.seat), entropy=entropy, chain=tip)


def _rare_commands(driver, seat):
    often = [
        (c.PauseTable("dispute"), OPERATOR),
        (c.VoidDeal("fault"), OPERATOR),
        (c.RenewSecrets(), OPERATOR),
        (c.GiveTimeBack(driver.now - 500, driver.now), SERVICE),
        (c.Leave(), player(seat)),
        (c.TopUp(7), player(seat)),
    ]
    return [*often, *often, (c.CloseTable("other"), OPERATOR)]
