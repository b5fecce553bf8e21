"""Entropy chains in the lot, and from one round's tables to the next."""

import hmac
from hashlib import sha256

from tests.support.chains import Chain
from tests.support.clients import ok, refused
from tests.support.histories import first, parse, run_zole
from tests.support.tournaments import Club


def chained_club(site, **options):
    club = Club(site, 0, **options)
    for player in site.players():
        club.enter(player, entropy_chain=Chain(player.id).tip, entropy="left out")
    return club


def reveal_for_lot(club, id):
    owed = ok(club.players[id].get(club.path))["reveal"]
    return ok(
        club.players[id].post(f"{club.path}/reveals", {"value": Chain(id).behind(owed["tip"])})
    )


def play_round(club):
    """Everyone reveals for the round's one deal, and for the next. Returns who was asked to."""
    club.site.run_due()
    (table,), asked = club.tables(), set()
    for id, player in [*club.players.items()] * 2:
        if (view := player.view(table["id"]))["reveal"]:
            ok(player.post(f"/v1/tables/{table['id']}/reveals", Chain(id).owed(view)))
            asked.add(id)
    club.play_round()
    club.wait()
    return asked


def verdicts(club, tmp_path):
    (path := tmp_path / "export.ndjson").write_bytes(club.export())
    key = club.site.service.keyring.signing_key.public_key
    result = run_zole("audit", "verify", path, "--public-key", key, "--json")
    assert result.exit_code == 0, result.stdout
    return parse(result.stdout)[:-1]


def test_one_chain_serves_the_lot_and_every_round(site, tmp_path):
    club = chained_club(site).start()
    ids = sorted(club.players)
    assert (club.view()["status"], club.view()["reveal"]) == ("open", None)
    refused(site.player("Late").post(f"{club.path}/entries", {}), 409, "lot_being_drawn")
    refused(club.organiser.post(f"{club.path}/bots", {}), 409, "lot_being_drawn")
    wrong = {"value": Chain(ids[1]).values[-2]}
    refused(club.players[ids[0]].post(f"{club.path}/reveals", wrong), 422, "wrong_reveal")
    for id in reversed(ids):
        reveal_for_lot(club, id)
    assert play_round(club) == play_round(club) == set(ids)

    lines, pool = parse(club.export()), bytes(32)
    for id in ids:
        pool = sha256(pool + bytes.fromhex(Chain(id).values[-2])).digest()
    seed = bytes.fromhex(first(lines, "lot_committed")["opened"]["data"]["seed"])
    lot = sorted(ids, key=lambda x: hmac.digest(seed, b"lot\0" + pool + x.encode(), "sha256"))
    assert first(lines, "tournament_started")["data"]["lot"] == lot
    found = verdicts(club, tmp_path)
    assert [(sorted(x["shuffles"][0]["rests_on"]), x["caveats"]) for x in found] == [(ids, [])] * 3


def test_a_missed_reveal_delays_the_lot_once_and_is_named(site, tmp_path):
    club = chained_club(site, rounds=1).start()
    absent, *present = club.players
    for id in present:
        reveal_for_lot(club, id)
    club.wait(5)
    assert play_round(club) == set(present)
    lot = verdicts(club, tmp_path)[-1]
    assert lot["shuffles"][0]["missed"] == [absent]
    assert [caveat["code"] for caveat in lot["caveats"]] == ["missed_reveals"]


def restore(club, backup, start_site):
    club.site.service.redis.flushall()
    assert run_zole("restore", backup, site=club.site).exit_code == 0
    club.site = start_site()
    club.site.advance(60)  # The restore went by the real time.
    for caller in (club.organiser, *club.players.values()):
        caller.http = club.site.http


def test_a_restore_ends_the_chains_whose_values_may_be_known(site, start_site, tmp_path):
    club = chained_club(site, rounds=1).start()
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    for id in club.players:
        reveal_for_lot(club, id)
    restore(club, tmp_path / "backup", start_site)
    assert club.start().view()["status"] == "playing"
    assert play_round(club) == set()
    caveats = verdicts(club, tmp_path)[-1]["caveats"]
    assert [x["code"] for x in caveats] == ["loose_entropy", "intervention"]


def test_a_restore_replaces_a_seed_that_the_lost_start_made_public(site, start_site, tmp_path):
    def seeds():
        commitments = (x for x in parse(club.export()) if x["type"] == "lot_committed")
        return [bytes.fromhex(x["opened"]["data"]["seed"]) for x in commitments if "opened" in x]

    club = Club(site, 3, rounds=1)
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    club.start()
    (public,) = seeds()
    restore(club, tmp_path / "backup", start_site)
    assert seeds() == []
    commitment = club.view()["lot_commitment"]

    play_round(club.start())
    replaced, used = seeds()
    assert replaced == public != used
    assert sha256(used).hexdigest() == commitment
    assert "replaced the lot's seed" in verdicts(club, tmp_path)[-1]["caveats"][-1]["detail"]


def test_a_restore_keeps_the_seed_of_a_lot_that_has_been_drawn(site, start_site, tmp_path):
    club = chained_club(site, rounds=1).start()
    for id in club.players:
        reveal_for_lot(club, id)
    commitment = club.view()["lot_commitment"]
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    restore(club, tmp_path / "backup", start_site)
    assert play_round(club) == set()
    assert club.view()["lot_commitment"] == commitment
    assert verdicts(club, tmp_path)[-1]["caveats"] == []
