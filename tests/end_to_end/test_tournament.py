"""Tournaments on the real processes."""

import csv
import random
import re
import shlex
import shutil
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.histories import as_bytes, first, parse, run_zole
from tests.support.server import ZOLE, Server
from tests.support.tournaments import Club
from tests.support.waiting import eventually

PAGE = Path(__file__).parents[2] / "docs/clients/tournaments.md"
ROUNDS, CHANGES_BETWEEN_KILLS = 3, 15


class KillingClient:
    """Retries each request until it is answered, and kills a process after every few changes."""

    def __init__(self, server):
        self.server, self.chance, self.changes, self.kills = server, random.Random(0), 0, 0

    def request(self, method, path, headers, **options):
        headers |= {"Idempotency-Key": str(uuid.uuid4())}

        def attempt():
            with suppress(httpx.TransportError):
                response = self.server.http.request(method, path, headers=headers, **options)
                return response.status_code != 503 and response

        response = eventually(attempt, seconds=120, every=0.1)
        self.changes += method != "GET"
        if method != "GET" and self.changes % CHANGES_BETWEEN_KILLS == 0:
            with suppress(psutil.NoSuchProcess):
                self.chance.choice(self.server.processes()[1:]).kill()
                self.kills += 1
        return response


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_forty_people_finish_and_are_proved_while_processes_are_killed(tmp_path):
    with Server(tmp_path / "data") as server:
        people = [server.player(f"Player {number}") for number in range(40)]
        club = Club(server, 0, rounds=ROUNDS, rules={"deals": 2}, break_seconds=0)
        key = server.nobody.get("/v1/keys").json()["keys"][0]["public_key"]
        client = KillingClient(server)
        for caller in (*people, club.organiser, server.operator):
            caller.http = client
        for person in people:
            club.enter(person)
        club.start()

        scored = dict.fromkeys(club.players, 0)
        for round in range(1, ROUNDS + 1):
            eventually(lambda round=round: club.view()["round"] == round, seconds=120, every=0.2)
            tables = club.tables(round)
            assert sorted(x for table in tables for x in table["players"]) == sorted(club.players)
            for table in tables:
                seats = club.play(table)["seats"]
                assert [seat["player"] for seat in seats] == table["players"]
                for seat in seats:
                    scored[seat["player"]] += seat["score"]
            server.kill()  # Between the last close and the next seating.
            server.start()

        eventually(lambda: club.view()["status"] == "finished", seconds=120, every=0.2)
        assert {player: points for player, (_, points) in club.totals().items()} == scored
        assert client.kills >= 10
        found = server.operator.get("/v1/operator/tables", limit=100).json()["tables"]
        assert len(found) == ROUNDS * 10
        lines = parse(club.export())

    def verify():
        return run_zole("audit", "verify", "-", "--public-key", key, stdin=as_bytes(lines))

    assert verify().exit_code == 0
    assert f"Tournament {club.id} is proved" in verify().stdout
    first(lines, "table_finished", 17)["data"]["points"][0] += 1
    assert verify().exit_code == 1


@pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq")
def test_the_pages_commands_run_a_club_evening_and_prove_it(server, tmp_path):
    script = "\n".join(re.findall(r"```bash\n(.*?)```", PAGE.read_text(), re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", server.url)
    script = script.replace("zole audit", f"{shlex.join(ZOLE)} audit")
    # Nobody waits, and each round is one deal.
    script = script.replace('"deals": 16', '"deals": 1, "bot_delay_ms": 0, "deal_pause_ms": 0')
    script = script.replace('"break_seconds": 300', '"break_seconds": 0')
    script = script.replace("sleep 1", "sleep 0.1")

    run = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True, cwd=tmp_path
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"^Tournament \w+ is proved", run.stdout, re.MULTILINE)
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines()))
    assert sorted(row["name"] for row in rows) == ["Anna", "Jānis", "easy bot", "easy bot"]
    assert all(row["round_4_table"] == "1" for row in rows)
