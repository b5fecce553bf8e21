"""The sample tournament: a short club evening, in which easy bots choose everyone's moves."""

import secrets

from tests.support.clients import ok
from tests.support.tournaments import Club
from zole_bots import choose


def write_club_evening(site, folder):

    def move(view):
        site.advance(3)
        return choose(view, "easy")

    def play_round():
        for table in club.tables():
            club.play(table, choose=move)
        club.wait()

    club = Club(site, 0, rounds=3, rules={"deals": 2, "turn_seconds": None}, round_minutes=50)
    for number in range(6):
        club.enter(site.player(f"Player {number + 1}"), entropy=secrets.token_hex(8))
    club.do("bots", {"level": "easy"})
    club.start().enter(site.player("Latecomer"))
    for act in ("pause", "resume"):
        path = f"/v1/operator/tables/{club.tables()[0]['id']}/{act}"
        ok(site.operator.post(path, {"reason": "dispute", "note": "A sample."}))
    play_round()
    club.withdraw(next(iter(club.players)))
    club.do("rounds/2/end")
    site.run_due()
    play_round()
    play_round()
    (folder / "club-evening.ndjson").write_bytes(club.export())
    (folder / "keys.json").write_bytes(site.nobody.get("/v1/keys").content + b"\n")
