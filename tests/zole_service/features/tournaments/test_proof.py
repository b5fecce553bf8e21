"""`zole audit verify` on a tournament's export."""

import copy
import json

import pytest

from tests.support.clients import ok
from tests.support.histories import KEY, as_bytes, first, parse, run_zole
from tests.support.tournaments import Club
from zole.tournaments.terms import MOST_ENTRANTS
from zole_service.eventstore.envelope import GENESIS, digest, signed_message
from zole_service.features.audit.reading import MAX_LINE_LENGTH
from zole_service.features.audit.samples import SEEDS

SAMPLE, KEYS = SEEDS / "tournaments/club-evening.ndjson", SEEDS / "tournaments/keys.json"


def verify(export, key=KEYS):
    """The exit status, and the report on the tournament."""
    raw = export if isinstance(export, bytes) else as_bytes(export)
    options = "--public-key", key, "--public-key", KEY.public_key, "--json"
    result = run_zole("audit", "verify", "-", *options, stdin=raw)
    return result.exit_code, next(line for line in parse(result.stdout) if "tournament" in line)


def forged(change):
    """The sample, as an operator who holds a trusted key could rewrite the tournament's part."""
    lines = parse(SAMPLE.read_bytes())
    own, prev = copy.deepcopy([line for line in lines if "tournament" in line]), GENESIS
    change(own)
    for seq, line in enumerate(own, start=1):
        line |= {"seq": seq, "prev": prev}
        if "opened" in line:
            line["sealed"] = digest(line["opened"])
        covered = {k: v for k, v in line.items() if k not in ("hash", "opened", "signature")}
        prev = line["hash"] = digest(covered)
        if "signature" in line:
            value = KEY.sign(signed_message(line["tournament"], seq, prev))
            line["signature"] = {"key": KEY.id, "value": value}
    return own + [line for line in lines if "table" in line]


def test_the_sample_is_proved_and_so_is_a_faithful_copy_under_another_trusted_key():
    for export in (SAMPLE.read_bytes(), forged(lambda lines: None)):
        status, report = verify(export)
        assert (status, report["verdict"], report["deals"]) == (0, "proved", 10)


def test_with_no_trusted_key_it_is_only_consistent():
    result = run_zole("audit", "verify", SAMPLE)
    assert result.exit_code == 3
    assert "is consistent but unproved" in result.stdout.partition("Tournament ")[2]


def test_changing_any_one_result_is_caught():
    lines = parse(SAMPLE.read_bytes())
    fields = {"table_finished": "points", "table_closed": "scores"}
    places = [place for place, line in enumerate(lines) if line["type"] in fields]
    assert len(places) == 12
    for place in places:
        line = copy.deepcopy(lines[place])
        line["data"][fields[line["type"]]][0] += 1
        status, report = verify([*lines[:place], line, *lines[place + 1 :]])
        assert (status, report["verdict"]) == (1, "unsound")


def double_a_result(lines):
    """It changes nobody's place at that table, so only the table's own history can tell."""
    data = first(lines, "table_finished")["data"]
    data["points"] = [points * 2 for points in data["points"]]


def drop(kind):
    return lambda lines: lines.remove(first(lines, kind))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda x: first(x, "tournament_started")["data"]["lot"].reverse(), "has lot"),
        (
            lambda x: first(x, "lot_committed")["opened"]["data"].update(seed="00" * 32),
            "wrong_seed",
        ),
        (lambda x: first(x, "round_seated", 1)["data"]["tables"][0].reverse(), "has tables"),
        (lambda x: first(x, "table_finished")["data"].update(match_points=[6] * 4), "match_points"),
        (lambda x: x[-1]["data"]["standings"].reverse(), "has standings"),
        (lambda x: first(x, "table_finished")["data"].update(head="00" * 32), "not the result"),
        (lambda x: first(x, "scores_changed")["data"].update(deals=9), "does not show"),
        (lambda x: x[0]["data"]["regulations"]["rules"].update(deals=9), "other players or rules"),
        (double_a_result, "not the result"),
        (drop("operator_intervened"), "was left out"),
        (drop("time_called"), "ended before its round"),
    ],
)
def test_even_whoever_holds_the_key_cannot_change_what_follows_from_the_rules(change, reason):
    status, report = verify(forged(change))
    assert status == 1
    assert reason in report["fault"]["reason"]


def test_the_final_standings_of_the_largest_field_fit_in_a_line_of_an_export():
    line = first(parse(SAMPLE.read_bytes()), "tournament_finished")
    widest = {"standings": "0" * 20, "match_points": 180, "points": -999_999}
    line["data"] |= {name: [value] * MOST_ENTRANTS for name, value in widest.items()}
    assert len(json.dumps(line)) < MAX_LINE_LENGTH


def test_a_table_that_is_left_out_is_missed():
    lines = parse(SAMPLE.read_bytes())
    status, report = verify([line for line in lines if line.get("table") != lines[-1]["table"]])
    assert status == 1
    assert "is missing" in report["fault"]["reason"]


def test_an_unfinished_tournament_is_consistent_and_gives_away_no_seed_or_card(site, tmp_path):
    keys = tmp_path / "public.json"
    keys.write_text(json.dumps(ok(site.nobody.get("/v1/keys"))))
    club = Club(site, 6, rules={"deals": 3})
    assert b"opened" not in club.export()
    assert "seed" not in club.events("lot_committed")[0]["data"]
    assert verify(club.export(), keys)[0] == 3
    club.play(club.start().tables()[0], deals=1)
    site.run_due()
    opened = [x["data"]["deal"] for x in parse(club.export()) if "opened" in x and "table" in x]
    assert set(opened) == {1}
    assert verify(club.export(), keys)[0] == 3
    club.do("cancel")
    site.run_due()
    assert verify(club.export(), keys)[0] == 0


def test_the_sample_imports_once_and_exports_as_it_came(site):
    for ending in ("7 imported, 0 unchanged", "0 imported, 7 unchanged"):
        result = run_zole("audit", "import", SAMPLE, "--public-key", KEYS, site=site)
        assert result.stdout.endswith(f"{ending}, 0 refused.\n")
    site.run_due()
    path = f"/v1/tournaments/{parse(SAMPLE.read_bytes())[0]['tournament']}"
    assert ok(site.nobody.get(path))["status"] == "finished"
    assert site.nobody.get(f"{path}/export").content == SAMPLE.read_bytes()
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_it_is_in_the_register_with_the_hash_of_its_last_event(site):
    club = Club(site, 3, rounds=1).start()
    club.play_round()
    entries = [
        x for x in ok(site.operator.get("/v1/operator/feed"))["entries"] if "tournament" in x
    ]
    assert [x["type"] for x in entries] == [
        "tournament_opened",
        "round_finished",
        "tournament_closed",
    ]
    assert (entries[-1]["tournament"], entries[-1]["head"]) == (club.id, club.view()["head"])
