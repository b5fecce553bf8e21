import pytest

from tests.support.clients import QUICK, ok, refused, seat_everyone
from tests.zole_service.features.operations.commands import run
from zole.instants import parse_instant

WHY = {"reason": "other", "note": "Ticket 1"}
EVENING = {"since": "2031-01-05T18:00", "until": "2031-01-05", "zone": "Europe/Riga"}


def found(site, **query):
    return [
        table["id"] for table in ok(site.operator.get("/v1/operator/tables", **query))["tables"]
    ]


def test_tables_are_found_by_when_they_were_in_play_in_a_zone(site):
    def at(time):
        site.time.now = parse_instant(f"2031-01-{time}+02:00")

    def close(table):
        ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))

    at("05T12:00")
    players = site.players()
    before, overnight, still_open = (seat_everyone(players[0], players, rules=QUICK) for _ in "123")
    begins_later, _never_begins = players[0].create(), players[0].create()
    at("05T17:59")
    close(before)
    at("06T00:01")
    close(overnight)
    for player in players[1:]:
        player.join(begins_later)
    assert found(site, **EVENING) == []
    for who in ({}, {"player": players[1].id}):
        assert found(site, in_play=True, **EVENING, **who) == [overnight, still_open]
    assert found(site, in_play=True, since="2031-01-07") == []


def test_tables_are_found_by_a_player_s_own_timeouts_in_a_period(site):
    site.time.now = parse_instant("2031-01-05T20:00+02:00")
    players = site.players()
    seat_everyone(players[0], players, rules=QUICK)
    table = seat_everyone(players[0], players, rules=QUICK | {"turn_seconds": 60})
    late = players[players[0].view(table)["turn"]["seat"]]
    site.advance(60)
    site.run_due()
    asked = {"in_play": True, "timed_out": True, **EVENING}
    assert [p for p in players if found(site, player=p.id, **asked)] == [late]
    assert found(site, **asked) == [table]
    assert found(site, **asked | {"until": "2031-01-05T20:00:59"}) == []
    flags = [part for name, value in EVENING.items() for part in (f"--{name}", value)]
    told = run(site.settings, "audit", "find", "--in-play", "--timed-out", *flags).output
    assert "2031-01-05T18:01:00.000Z  seat" in told


def test_a_timeout_is_found_at_an_untimed_table_that_got_a_clock_when_a_player_left(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"stake": 1})
    on_turn = players[0].view(table)["turn"]["seat"]
    assert players[on_turn - 1].delete(f"/v1/tables/{table}/seats/me").is_success
    site.run_due()
    site.advance(60)
    site.run_due()
    assert found(site, timed_out=True, player=players[on_turn].id) == [table]


@pytest.mark.parametrize("zone", ["Riga", "../etc/passwd", "Europe", "", "a\0b", "x" * 300])
def test_an_unknown_zone_is_refused_by_name(site, zone):
    problem = refused(site.operator.get("/v1/operator/tables", zone=zone), 422, "invalid_request")
    assert problem["errors"][0]["field"] == "zone"


def test_a_local_time_that_comes_twice_is_not_guessed(site):
    query = {"until": "2027-10-31T03:30", "zone": "Europe/Riga"}
    problem = refused(site.operator.get("/v1/operator/tables", **query), 422, "invalid_request")
    assert problem["detail"].startswith("until: That time comes twice")
