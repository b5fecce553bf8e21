import json

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import parse, run_zole
from zole_service.features.audit.samples import SEEDS

SAMPLES = json.loads((SEEDS / "expected.json").read_text())


def replay(site, table, **query):
    return site.operator.get(f"/v1/operator/tables/{table}/replay", **query)


def account(site, table, **query):
    *events, last = parse(replay(site, table, format="ndjson", **query).content)
    return events, last["state"]


def test_the_account_tells_each_deal_with_names_cards_and_payments(site, play):
    table = play(site.players(), deals=2)
    text = run_zole("audit", "replay", table, site=site).stdout
    assert text == replay(site, table).text
    result = site.nobody.view(table)["last_result"]
    assert text.count(" plays ") == 48
    assert f"buries: {' '.join(result['buried'])}." in text
    assert f"{' '.join(result['hands'][1])}  Jānis (1)" in text
    assert f"Payments: Anna (0) {result['payments'][0]:+}, " in text
    assert "\nDeal 2, " in text
    assert list(site.service.log.entries()) == []


def test_the_state_at_a_seq_or_a_time_is_the_state_then(site, play):
    table = play(site.players())
    events, _ = account(site, table)
    turn = [event for event in events if event["type"] == "turn_started"][7]
    then = ok(site.operator.get(f"/v1/operator/tables/{table}/state", at=turn["seq"]))
    for at in (turn["seq"], turn["at"], turn["at"].replace("Z", "+00:00")):
        told, state = account(site, table, at=at)
        assert (told, state) == (events[: turn["seq"]], {name: then[name] for name in state})
    text = run_zole("audit", "replay", table, "--at", turn["seq"], site=site).stdout
    assert f"Anna (0) holds {' '.join(then['deal']['hands'][0])}" in text


def test_as_a_seat_it_shows_just_what_that_player_was_shown_and_is_logged(site, play):
    players = site.players()
    table = play(players, until=lambda view: view["deal"]["phase"] == "playing")
    for seat, player in enumerate(players):
        events, state = account(site, table, **{"as": seat})
        assert [e["data"] for e in events] == [e["data"] for e in player.events(table)]
        assert state["deal"] == player.view(table)["deal"]
    assert "seed" not in {name for event in account(site, table)[0] for name in event["data"]}
    assert [entry.action for entry in site.service.log.entries()] == ["look_at_hands"] * 4


def test_the_finished_deals_of_a_table_in_play_are_replayed_without_a_look(site, play):
    table = play(site.players(), deals=2, until=lambda view: view["deals_played"])
    dealt = site.nobody.events(table)[-2]
    assert dealt["type"] == "cards_dealt"
    assert account(site, table, at=dealt["seq"] - 1)[1]["deal"]["hands"] == [None] * 3
    assert list(site.service.log.entries()) == []
    assert None not in account(site, table, at=dealt["seq"])[1]["deal"]["hands"]
    assert [entry.details["deal"] for entry in site.service.log.entries()] == [2]


@pytest.mark.lengthy
def test_every_kind_of_event_can_be_told_and_stopped_at(site):
    run_zole("seed", site=site)
    stops = {}
    for sample in SAMPLES.values():
        table = sample["table"]
        events, _ = account(site, table)
        assert "The table closes" in replay(site, table).text
        stops |= {event["type"]: (table, event["seq"]) for event in reversed(events)}
    for table, seq in stops.values():
        for seen in ({}, {"as": 1}):
            assert f"After event {seq}," in replay(site, table, at=seq, **seen).text


def test_a_timeout_is_told_with_its_deadline(site):
    run_zole("seed", site=site)
    lines = replay(site, SAMPLES["four-seats.ndjson"]["table"]).text.splitlines()
    place = next(place for place, line in enumerate(lines) if "clock runs out" in line)
    assert ", until 2026-" in lines[place - 1]
    assert lines[place + 1].endswith("[timeout]")


def test_a_moment_or_a_seat_that_the_table_lacks_is_refused(site):
    table = site.player().create()
    for at in (0, 99, "2001-01-01"):
        refused(replay(site, table, at=at), 404, "event_not_found")
    for at in ("soon", "-1", "9" * 5000, "²"):
        refused(replay(site, table, at=at), 422, "invalid_request")
    refused(replay(site, table, **{"as": 3}), 422, "unknown_seat")
    assert "seats are 0 to 2" in run_zole("audit", "replay", table, "--as", 3, site=site).stderr
