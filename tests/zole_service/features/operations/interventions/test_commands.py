import json
from dataclasses import replace

import pytest

from tests.support.clients import ok, refused
from tests.support.service import open_service
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import play, quick_matched
from zole_service.app import Settings

WHY = "--reason", "dispute", "--note", "Jānis said\n\x1b[2Jso."


def test_every_intervention_can_be_made_and_read_back_from_the_command_line(site, players, table):
    def operator(*arguments, **options):
        return run(site.settings, "operator", *arguments, **options).output

    refused(players[1].send(table, {"type": "bid", "contract": "pass"}), 409, "not_your_turn")
    assert "seat 1  not_your_turn" in operator("refusals", table)
    assert "is paused" in operator("pause", table, *WHY)
    assert "deal 2 in hand" in operator("void", table, 1, *WHY)
    assert "The deal in hand is 2, not 1" in operator("void", table, 1, *WHY, status=1)
    assert "is playing" in operator("resume", table.upper(), *WHY)
    assert table in operator("suspend", players[0].id, *WHY)
    operator("reinstate", players[0].id, *WHY)
    assert "is closed" in operator("close", table, *WHY)
    for _ in range(2):
        operator("correct", players[0].id, "--chips", -40, "--reference", "4711", *WHY)
    assert ok(players[0].get("/v1/players/me/balance"))["chips"] == -40

    listed = [json.loads(line) for line in operator("log", "--json").splitlines()]
    assert listed == ok(site.operator.get("/v1/operator/log"))["entries"]
    assert [entry["action"] for entry in listed if entry["action"] != "outcome"] == [
        *("create_preset_table", "look_at_refusals", "pause_table", "void_deal", "resume_table"),
        *("suspend_player", "reinstate_player", "close_table", "correct_balance"),
    ]
    assert len(operator("log").splitlines()) == len(listed)
    assert "\x1b" not in operator("log", color=True)
    assert listed[-1]["hash"] in operator("verify-log")
    assert "cut short" in operator("verify-log", "--head", "0" * 64, status=1)


def test_mistakes_are_named_and_make_no_new_service(site, table, tmp_path):
    assert "not an id" in run(site.settings, "operator", "pause", "x", *WHY, status=2).output
    garbled = "--reason", "fault", "--note", "\udcff"
    assert "UTF-8" in run(site.settings, "operator", "pause", table, *garbled, status=1).output
    elsewhere = replace(site.settings, data_dir=tmp_path / "typo")
    assert "--data-dir" in run(elsewhere, "operator", "log", status=1).output
    assert not elsewhere.data_dir.exists()


@pytest.mark.lengthy
def test_reviews_and_the_report_are_made_with_no_worker(site, players):
    table = quick_matched(players, deals=3)
    play(site, table)
    reviews = [
        json.loads(run(site.settings, "review", table, n, "--json").stdout) for n in (1, 2, 3)
    ]
    assert reviews[0] == ok(site.nobody.get(f"/v1/tables/{table}/deals/1/review"))
    declared = [review for review in reviews if review["reviewed"]]
    for review in declared:
        told = run(site.settings, "review", table, review["deal"]).stdout
        assert f"{review['contract']} by seat {review['declarer']}" in told
    assert "no such deal" in run(site.settings, "review", table, 4, status=1).output

    report = run(site.settings, "giveaways", "--player", players[0].id).stdout
    assert f"Sample: {len(declared)} reviewed deals" in report


@pytest.mark.parametrize(
    "command", ["rebuild", "token create ilze", "token list", "webhooks secret"]
)
def test_a_mistyped_folder_gets_no_new_keys(site, tmp_path, command):
    elsewhere = replace(site.settings, data_dir=tmp_path / "typo")
    assert "--data-dir" in run(elsewhere, *command.split(), status=1).output
    assert not elsewhere.data_dir.exists()


@pytest.mark.parametrize("command", ["token create ilze", "webhooks secret"])
def test_a_deployment_can_be_prepared_before_its_first_start(redis_url, tmp_path, command):
    settings = Settings(redis_url=redis_url, data_dir=tmp_path / "new")
    assert run(settings, *command.split()).stdout.strip()
    open_service(settings).close()
