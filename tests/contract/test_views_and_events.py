"""Real views and events, against schemas that are closed for the test."""

import random

import pytest
from jsonschema import ValidationError

from tests.contract.document import validate
from tests.contract.scene import Scene
from tests.support.chains import Chain
from tests.support.clients import QUICK, is_closed, play_until, seat_everyone
from tests.support.deals import EVEN
from zole import Actor, Rules, commands
from zole.codec import EVENT_TYPES
from zole.rake import Rake
from zole.terms import Fixture, Occupant
from zole_service.features.tables.aggregate import CommandRequest

SCHEMA_OF = {name: f"{kind.__name__}Event" for name, kind in EVENT_TYPES.items()}


def test_the_check_fails_for_an_undocumented_field_value_or_event(site):
    scene = Scene(site)
    view, event = scene.seated.view(scene.table), scene.seated.events(scene.table)[0]
    for value, schema in (
        (view | {"deal": view["deal"] | {"more": 1}}, "View"),
        (view | {"status": "new"}, "View"),
        (event | {"type": "new"}, "AnyEvent"),
    ):
        with pytest.raises(ValidationError):
            validate(value, schema)


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (3, {"all_pass": "galds"}),
        (4, {"all_pass": "pule", "stake": 1, "turn_seconds": 600, "cut": "manual"}),
        (5, {"preset": "rondo", "stake": 1, "turn_seconds": 600, "buy_in": 500}),
    ],
)
def test_every_view_of_a_random_table_fits_its_schema(site, seats, rules):
    players, chance = site.players(seats), random.Random(seats)
    table = seat_everyone(players[0], players, seats=seats, rules=QUICK | rules | {"deals": 2})

    def choose(view):
        validate(view, "ViewWithReceipt" if "receipt" in view else "View")
        return chance.choice([a for a in view["legal_actions"] if a["type"] != "concede"])

    play_until(table, players, is_closed, choose)
    validate(site.nobody.view(table), "View")


def test_a_real_event_of_every_type_fits_its_schema(site):
    anna, _, zhenya = players = site.players()

    def order(table, action, by="operator", sender=None):
        site.service.tables.change(table, lambda _: CommandRequest(action, Actor(by, sender)))

    def on_turn(table):
        return players[anna.view(table)["turn"]["seat"]]

    def move(table, **action):
        on_turn(table).act(table, action or on_turn(table).view(table)["legal_actions"][0])

    waiting = anna.create(bots=["easy"], entropy="mine")
    anna.delete(f"/v1/tables/{waiting}/seats/me")

    played = seat_everyone(site.operator, players, rules=QUICK, preset_deals=[EVEN])
    move(played, type="bid", contract="lielais")
    play_until(played, players, is_closed)

    blind = seat_everyone(
        anna, players, rules=QUICK | {"stake": 1, "turn_seconds": 600, "cut": "manual"}
    )
    move(blind)
    declarer = on_turn(blind)
    move(blind, type="look")
    move(blind, type="bid", contract="zole")
    declarer.act(blind, {"type": "concede"})

    ruled = seat_everyone(anna, players, rules=QUICK | {"all_pass": "pule"})
    for _ in players:
        move(ruled, type="bid", contract="pass")
    zhenya.delete(f"/v1/tables/{ruled}/seats/me")
    for act in (commands.PauseTable, commands.ResumeTable, commands.CloseTable):
        order(ruled, act("dispute"))

    slow = seat_everyone(anna, players, rules={"turn_seconds": 10})
    site.advance(5)
    order(slow, commands.GiveTimeBack(site.time.now - 2000, site.time.now), "service")
    while not (away := [seat["seat"] for seat in anna.view(slow)["seats"] if seat["away"]]):
        site.advance(15)
        site.run_due()
    players[away[0]].act(slow, {"type": "resume"})

    chips = {"stake": 1, "turn_seconds": 600, "melnais": False, "buy_in": 16}
    short = seat_everyone(anna, players, rules=QUICK | chips)
    loser = on_turn(short)
    move(short, type="bid", contract="zole")
    loser.act(short, {"type": "concede"})
    validate(anna.view(short), "View")
    order(short, commands.TopUp(16), "player", loser.id)

    occupants = tuple(Occupant(each.id) for each in players)
    seating = {"origin": "tournament", "fixture": Fixture("0" * 20, 1, 1, False)}
    creation = commands.CreateTable(Rules.of(deals=1), occupants=occupants, **seating)
    in_a_round = site.service.tables.create(lambda _: CommandRequest(creation, Actor("service"))).id
    order(in_a_round, commands.EndRound(), "service")

    raking = CommandRequest(
        commands.CreateTable(Rules.of(stake=1), rake=Rake(250)), Actor("service")
    )
    raked = site.service.tables.create(lambda _: raking).id
    validate(anna.view(raked), "View")

    untimed = seat_everyone(anna, players, rules=QUICK | {"stake": 1})
    zhenya.delete(f"/v1/tables/{untimed}/seats/me")
    order(untimed, commands.EndWait(), "service")
    order(untimed, commands.EndCredit(), "service")

    chained = anna.create(bots=["easy", "easy"], entropy_chain=Chain(0).tip)
    validate(anna.view(chained), "View")
    site.advance(5)
    site.run_due()
    order(chained, commands.GiveChain(Chain(1).tip), "player", anna.id)
    order(chained, commands.Reveal(Chain(1).values[-2]), "player", anna.id)
    order(chained, commands.RenewSecrets())

    tables = (raked, chained, untimed, in_a_round, waiting, played, blind, ruled, slow, short)
    events = [e for t in tables for caller in (site.nobody, *players) for e in caller.events(t)]
    for event in events:
        validate(event, SCHEMA_OF[event["type"]])
    assert {event["type"] for event in events} == set(EVENT_TYPES)
