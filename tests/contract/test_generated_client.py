"""A client that a public generator makes from the served document, and nothing else, plays."""

import subprocess
import sys
from importlib import import_module

import pytest

from tests.support.waiting import eventually

# The generator does not know NDJSON, and would leave out the answers of exports.
CONFIG = """
content_type_overrides: {application/x-ndjson: application/octet-stream}
post_hooks: []
"""


def generate(server, folder):
    (folder / "openapi.yaml").write_text(server.nobody.get("/openapi.yaml").text, encoding="utf-8")
    (folder / "config.yaml").write_text(CONFIG)
    command = "generate --path openapi.yaml --config config.yaml --output-path zole_client"
    generated = subprocess.run(
        [sys.executable, "-m", "openapi_python_client", *command.split(), "--meta", "none",
         "--fail-on-warning"],
        cwd=folder, capture_output=True, text=True, check=False,
    )  # fmt: skip
    assert generated.returncode == 0, generated.stdout + generated.stderr


@pytest.mark.slow
def test_a_generated_client_plays_a_full_table(server, tmp_path, monkeypatch):
    generate(server, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    package, models = import_module("zole_client"), import_module("zole_client.models")
    options = {"base_url": server.url, "httpx_args": {"trust_env": False}}

    def call(operation, client, *path, **arguments):
        answer = import_module(f"zole_client.api.{operation}").sync(
            *path, client=client, **arguments
        )
        assert not isinstance(answer, models.Problem | None), answer
        return answer

    with package.Client(**options) as nobody:
        me = call("players.create_player", nobody, body=models.PlayerName(name="Jānis"))
    with package.AuthenticatedClient(token=me.token, **options) as client:
        rules = models.RuleOptions(deals=2, turn_seconds=None, bot_delay_ms=0, deal_pause_ms=0)
        bots = [models.NewTableBotsItem.EASY] * 2
        view = call("tables.create_table", client, body=models.NewTable(rules=rules, bots=bots))
        table = view.id

        def my_turn_or_the_end():
            view = call("play.get_view", client, table)
            return view if view.status == "closed" or view.turn.seat == view.you else None

        while (view := eventually(my_turn_or_the_end)).status != "closed":
            legal = view.legal_actions[0]
            action = getattr(models, f"{legal.type_.title()}Action").from_dict(legal.to_dict())
            key = f"turn-{view.turn.number}"
            assert call("play.send_action", client, table, body=action, idempotency_key=key).receipt
        events = call("play.list_events", client, table).events

    assert (view.closed_reason, view.deals_played) == ("completed", 2)
    assert [event.seq for event in events] == list(range(1, view.version + 1))
    assert not any(isinstance(event, models.UnknownEvent) for event in events)
    assert events[-1].data.scores == [seat.score for seat in view.seats]
