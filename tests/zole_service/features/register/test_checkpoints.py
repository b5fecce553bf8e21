"""What anyone can read: checkpoints and tiles, and `zole audit watch` on top of them."""

import json
from hashlib import sha256

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.waiting import free_port
from tests.zole_service.features.register.scenes import (
    checkpoint,
    copy_of_redis,
    feed,
    pad,
    play_table,
    roll_back,
)
from zole_service.features.register import keys
from zole_service.features.register.checkpoints import Checkpoint, NoteKey
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.merkle import Tile


def test_a_leaf_is_the_digest_of_its_whole_entry_and_tiles_are_cached_for_good(site):
    play_table(site, site.players())
    spelled = (json.dumps(e, sort_keys=True, separators=(",", ":")) for e in feed(site))
    leaves = [sha256(text.encode()).digest() for text in spelled]
    bundle, tile = (site.nobody.get(f"/v1/register/tile/{kind}/000.p/3") for kind in ("entries", 0))
    assert bundle.content == b"".join(b"\0\x20" + leaf for leaf in leaves)
    assert tile.content == b"".join(sha256(b"\0" + leaf).digest() for leaf in leaves)
    assert tile.headers["Content-Type"] == "application/octet-stream"
    assert "immutable" in tile.headers["Cache-Control"]
    headers = site.nobody.get("/v1/register/checkpoint").headers
    assert headers["Content-Type"] == "text/plain; charset=utf-8"
    assert headers["Cache-Control"] == "no-cache"


def test_only_tiles_that_exist_are_served_and_each_under_one_name(site):
    pad(site.service, 300)
    for path in ("0/000", "0/001.p/44", "0/001.p/1", "1/000.p/1", "entries/000"):
        assert site.nobody.get(f"/v1/register/tile/{path}").status_code == 200, path
    absent = "0/001", "0/001.p/45", "1/000.p/2", "2/000.p/1", "64/000", "entries/001"
    misspelled = "00/000", "0/0", "0/x000/000", "0/000.p/0", "0/000.p/01", "0/000.p/256"
    for path in (*absent, *misspelled):
        refused(site.nobody.get(f"/v1/register/tile/{path}"), 404, "tile_not_found")


def test_a_checkpoint_with_a_changed_size_fails_its_signature(site):
    key = NoteKey.parse(ok(site.nobody.get("/v1/keys"))["register_key"])
    with pytest.raises(ValueError, match="signature"):
        Checkpoint.parse(checkpoint(site).note.replace("\n0\n", "\n1\n")).signer([key])


def test_a_watcher_follows_growth_and_keeps_the_last_checkpoint(site, watch, tmp_path):
    for size in (0, 0, 1, 255, 256, 700):
        pad(site.service, size)
        code, said = watch()
        assert (code, said["size"]) == (0, size)
        assert (tmp_path / "state").read_text() == checkpoint(site).note


@pytest.mark.parametrize("regrown", [5, 9, 300])
def test_a_watcher_catches_a_rewrite_that_was_kept_quiet(site, watch, tmp_path, listening, regrown):
    pad(site.service, 5)
    earlier = copy_of_redis(site)
    pad(site.service, 9)
    kept = watch()[1]["later"]
    roll_back(site, earlier)
    site.service.get(LastSeen).path.unlink()
    site.advance(1)
    pad(site.service, regrown)
    code, said = watch("--accept-breaks")
    assert (code, said["verdict"]) == (1, "contradiction")
    assert (said["earlier"], said["later"]) == (kept, checkpoint(site).note)
    told = run_zole("audit", "watch", listening.url, "--state", tmp_path / "state").stdout
    assert kept in told
    assert checkpoint(site).note in told


def test_a_watcher_that_cannot_read_proves_nothing_either_way(site, watch, tmp_path):
    pad(site.service, 5)
    watch()
    pad(site.service, 9)
    site.service.redis.setrange(keys.tile_key(Tile(0, 0)), 0, b"spoilt")
    assert watch()[0] == 2
    nowhere = f"http://127.0.0.1:{free_port()}"
    assert run_zole("audit", "watch", nowhere, "--state", tmp_path / "s", "--once").exit_code == 2
    (tmp_path / "state").write_text("nonsense")
    assert watch()[0] == 2


def test_lost_entries_are_declared_and_a_cursor_from_beyond_them_is_refused(site, watch):
    players = site.players()
    play_table(site, players)
    feed(site)
    earlier = copy_of_redis(site)
    play_table(site, players)
    lost = feed(site)[-1]["index"]
    watch()
    roll_back(site, earlier)
    site.advance(1)
    assert run_zole("audit", "verify", site=site).exit_code == 1
    for _ in range(2):
        play_table(site, players)
    problem = refused(
        site.operator.get("/v1/operator/feed", after=lost), 409, "cursor_beyond_break"
    )
    assert (problem["kept"], problem["resume_after"]) == (3, 2)
    declared, *rest = feed(site, 2)
    assert (declared["type"], declared["reason"], len(rest)) == (
        "break_declared",
        "entries_lost",
        6,
    )
    refused(site.operator.get("/v1/operator/feed", after=lost), 409, "cursor_beyond_break")
    assert run_zole("audit", "feed", "--after", lost, site=site).exit_code == 1
    assert feed(site, lost + declared["cursor_offset"]) == rest[2:]

    assert [watch()[0], watch()[1]["verdict"]] == [1, "declared_break"]
    assert [watch("--accept-breaks")[0], watch()[1]["verdict"]] == [0, "grown"]
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_a_loss_is_declared_by_whoever_saw_the_entries_though_others_have_replaced_them(site):
    pad(site.service, 260)
    earlier, last_seen = copy_of_redis(site), site.service.get(LastSeen).path
    pad(site.service, 270)
    seen = last_seen.read_bytes()
    roll_back(site, earlier)
    last_seen.unlink()
    site.advance(1)
    pad(site.service, 280)
    last_seen.write_bytes(seen)
    assert [each.kept for each in site.service.register.head().breaks] == [256]


def test_a_restore_is_a_declared_break_and_enters_what_the_backup_had_not(
    site, watch, listening, tmp_path
):
    players = site.players()
    play_table(site, players)
    before = feed(site)
    unentered = play_table(site, players)
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    play_table(site, players)
    lost = feed(site)[-1]["index"]
    watch()
    with RedisServer(tmp_path) as redis:
        new = "--redis-url", redis.url, "--data-dir", tmp_path / "new"
        assert run_zole("restore", tmp_path / "backup", *new).exit_code == 0
        restored = InProcess(redis.url, tmp_path / "new")
        listening.set_app(restored.app)
        entries = feed(restored)
        assert entries[:3] == before
        assert (entries[3]["type"], entries[3]["reason"], entries[3]["kept"]) == (
            "break_declared",
            "restore",
            3,
        )
        assert sum(entry.get("table") == unentered for entry in entries) == 3
        pad(restored.service, lost + 5)
        refused(restored.operator.get("/v1/operator/feed", after=lost), 409, "cursor_beyond_break")
        code, said = watch()
        assert (code, said["verdict"], said["breaks"][0]["kept"]) == (1, "declared_break", 3)
        assert run_zole("audit", "verify", *new).exit_code == 0
        restored.service.close()
