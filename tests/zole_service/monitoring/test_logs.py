import json
import re
import subprocess
import sys

import pytest

from tests.support.clients import OPERATOR_TOKEN, QUICK, ok, play_until
from tests.support.waiting import eventually

CARD = re.compile(r"\b[AKQJT987][CSHD]\b")
CARELESS = """
import logging, sys, structlog
from zole_service.logs import configure_logs
configure_logs()
try:
    try:
        raise KeyError(sys.argv[1])
    except KeyError as error:
        raise ValueError(sys.argv[1]) from error
except ValueError:
    structlog.get_logger().exception("ours")
    logging.exception("theirs")
logging.warning(sys.argv[2])
"""


def test_a_real_servers_log_has_ids_and_no_secret_name_or_card(server):
    players = [server.player("Ilze Secret") for _ in range(3)]
    created = ok(players[0].post("/v1/tables", {"private": True, "rules": QUICK}), 201)
    table, invite = created["id"], created["invite"]
    for player in players[1:]:
        player.join(table, invite=invite)
    view = play_until(table, players, lambda view: view["turn"]["number"] == 10)
    ticket = ok(players[0].post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    players[0].get(f"/v1/tables/{table}/events", ticket=ticket)
    players[0].get(f"/v1/tables/{players[0].token}")
    refusal = players[0].request(
        "POST",
        f"/v1/tables/{table}/actions",
        json={"type": "bury", "cards": view["deal"]["hand"][:2]},
        headers={"X-Request-Id": f"last-at-{table}"},
    )
    eventually(lambda: f"last-at-{table}" in server.log.read_text())

    text = server.log.read_text()
    lines = [json.loads(line) for line in text.splitlines() if table in line]
    assert refusal.headers["X-Request-Id"] == lines[-1]["request"] == f"last-at-{table}"
    expected = {"event": "request", "table": table, "operation": "send_action", "status": 409}
    assert lines[-1].items() >= expected.items()
    assert len({line["request"] for line in lines}) == len(lines) > 10
    for secret in (OPERATOR_TOKEN, ticket, invite, "Ilze", *(p.token for p in players)):
        assert secret not in text
    assert not CARD.search(text)


@pytest.mark.parametrize("given", ["", "two words", 'a"b', "x" * 101])
def test_a_request_id_that_is_not_plain_is_replaced(site, given):
    answer = site.nobody.request("GET", "/nowhere", headers={"X-Request-Id": given})
    assert re.fullmatch(r"[0-9a-f]{16}", answer.headers["X-Request-Id"])


def test_an_exception_is_logged_without_its_words_and_a_librarys_line_without_secrets():
    quoted = f"redis://u:hunter2@h /stream?ticket=hunter2 Bearer hunter2 zp_hunter2{'0' * 40}"
    ran = subprocess.run(
        [sys.executable, "-c", CARELESS, "QC QS", quoted], capture_output=True, text=True
    )
    ours, theirs, library = map(json.loads, ran.stderr.splitlines())

    for line in (ours, theirs):
        assert re.search(r"line \d+.*ValueError.*KeyError", line["exception"], re.DOTALL)
    assert library["event"] == "redis://***@h /stream?*** Bearer *** ***"
    assert not CARD.search(ran.stderr)
