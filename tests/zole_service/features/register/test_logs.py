"""A break or a new key starts a new log, so that no log contradicts itself."""

import json
import shutil
from base64 import b64encode
from contextlib import closing

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.zole_service.features.register.scenes import (
    checkpoint,
    copy_of_redis,
    feed,
    lose_entries,
    pad,
    roll_back,
)
from zole_service.eventstore.keyring import Keyring
from zole_service.features.register.checkpoints import NoteKey
from zole_service.features.register.head import CURSOR_STEP, RegisterHead
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.register import Register
from zole_service.features.register.watching import RemoteRegister
from zole_service.redis import layout
from zole_service.store_format import claim_store


def logs(site):
    return ok(site.nobody.get("/v1/register/logs"))


def listed_keys(site):
    listed = ok(site.nobody.get("/v1/keys"))
    return [listed["register_key"], *listed["retired_register_keys"]]


def as_declared(last):
    return {"origin": last.origin, "size": last.size, "root": b64encode(last.root).decode()}


def test_a_break_starts_a_log_of_its_own_and_no_tile_changes(site):
    last, (key,) = lose_entries(site, 3, 6), listed_keys(site)[-1:]
    pad(site.service, 9)
    now, (old, new), (declared,) = checkpoint(site), logs(site)["logs"], logs(site)["declarations"]
    assert now.origin == new["origin"] == declared["log"] != last.origin
    assert [line[:1] for line in now.note.split("\n")[3:]] == ["", "—", ""]
    assert (declared["previous"], declared["kept"]) == (as_declared(last), 3)
    assert listed_keys(site) == [new["register_key"], key]
    assert NoteKey.parse(new["register_key"]) == NoteKey.parse(key)._replace(name=now.origin)

    assert site.nobody.get(f"{new['prefix']}/checkpoint").text == now.note
    refused(site.nobody.get(f"{old['prefix']}/checkpoint"), 404, "log_ended")
    refused(site.nobody.get("/v1/register/logs/0/checkpoint"), 404, "log_not_found")
    hashes = site.nobody.get(f"{new['prefix']}/tile/0/000.p/9").content
    for prefix in (old["prefix"], "/v1/register"):
        assert site.nobody.get(f"{prefix}/tile/0/000.p/3").content == hashes[: 3 * 32]
        for lost in ("0/000.p/4", "entries/000.p/6"):
            refused(site.nobody.get(f"{prefix}/tile/{lost}"), 404, "tile_not_found")


def test_restores_of_one_backup_share_no_origin(site, watch, listening, tmp_path):
    pad(site.service, 3)
    file = tmp_path / "backup"
    assert run_zole("backup", file, site=site).exit_code == 0
    pad(site.service, 8)
    last, origins, declared = checkpoint(site), set(), []
    watch()
    for number, folder in enumerate((site.settings.data_dir, tmp_path / "new")):
        (tmp_path / str(number)).mkdir()
        with RedisServer(tmp_path / str(number)) as redis:
            done = run_zole("restore", file, "--redis-url", redis.url, "--data-dir", folder)
            assert done.exit_code == 0, done.output
            restored = InProcess(redis.url, folder)
            with closing(restored.service):
                listening.set_app(restored.app)
                origins.add(checkpoint(restored).origin)
                declared += logs(restored)["declarations"]
                assert (watch()[0], watch()[1]["verdict"]) == (1, "declared_break")
                assert [watch("--accept-breaks")[0], watch()[1]["verdict"]] == [0, "grown"]
    assert len(origins - {last.origin}) == 2
    assert declared[0]["previous"] == as_declared(last)
    assert declared[1]["previous"]["size"] == declared[1]["kept"]  # A new host knows no more.


def test_a_watcher_with_a_pinned_key_follows_a_rotation_and_breaks(site, watch):
    pad(site.service, 3)
    before, keys = checkpoint(site), listed_keys(site)
    pinned = "--register-key", keys[0]
    watch(*pinned)
    site.service.keyring.rotate()
    assert (checkpoint(site), listed_keys(site), watch(*pinned)[0]) == (before, keys, 0)
    for kept in (3, 7):
        lose_entries(site, kept, kept + 2)
    code, said = watch(*pinned)
    assert (code, [each["kept"] for each in said["breaks"]]) == (1, [3, 7])
    assert [watch(*pinned, "--accept-breaks")[0], watch(*pinned)[0]] == [0, 0]


def test_a_watcher_refuses_a_break_that_says_more_was_kept_than_was(site, watch):
    earlier = copy_of_redis(site)
    pad(site.service, 3)
    watch()
    roll_back(site, earlier)
    site.service.get(LastSeen).path.unlink()
    site.advance(1)
    lose_entries(site, 5, 6)
    code, said = watch("--accept-breaks")
    assert (code, said["verdict"]) == (1, "contradiction")


def test_a_watcher_believes_no_declaration_that_the_log_lacks(site, watch, monkeypatch):
    def edited(*arguments):
        return get(*arguments).replace(b"entries_lost", b"restore")

    get = RemoteRegister._get
    watch()
    lose_entries(site, 3, 6)
    monkeypatch.setattr(RemoteRegister, "_get", edited)
    assert watch("--accept-breaks")[0] == 2


def test_a_new_key_starts_a_log_and_the_feed_goes_on(site, watch):
    pad(site.service, 3)
    last, (old,) = checkpoint(site), listed_keys(site)
    watch()
    assert run_zole("keys", "replace-register-key", site=site).exit_code == 0
    new, retired = listed_keys(site)
    assert (retired, checkpoint(site).signer([NoteKey.parse(old)])) == (old, None)
    assert checkpoint(site).signer([NoteKey.parse(new)]) == NoteKey.parse(new)
    started, acted = feed(site, after=2)
    assert (started["type"], started["reason"]) == ("log_started", "key_replaced")
    assert (started["previous"], acted["action"]) == (as_declared(last), "replace_register_key")
    assert ok(site.operator.get("/v1/operator/feed"))["next"] == 4
    assert "lost nothing" in (
        run_zole("operator", "reconcile", "--nothing-lost", "--note", "No.", site=site).output
    )
    assert [watch("--register-key", old)[0], watch()[0], watch("--accept-breaks")[0]] == [2, 1, 0]
    before = checkpoint(site)
    site.service.redis.delete("zole:{register}:state")
    assert run_zole("rebuild", site=site).exit_code == 0
    assert checkpoint(site).origin == before.origin


def test_a_host_without_the_new_key_signs_nothing(site, tmp_path):
    path = site.service.keyring.path
    shutil.copy(path, tmp_path / "old")
    assert run_zole("keys", "replace-register-key", site=site).exit_code == 0
    (tmp_path / "old").replace(path)
    refused(site.nobody.get("/v1/register/checkpoint"), 503, "register_key_missing")
    assert run_zole("keys", "replace-register-key", site=site).exit_code == 0
    assert checkpoint(site).origin == logs(site)["logs"][2]["origin"]


def test_of_two_heads_that_follow_the_same_one_only_the_first_is_kept(site):
    last_seen, start = site.service.get(LastSeen), RegisterHead()
    assert last_seen.advance(start, start._replace(size=1, edge="aa"))
    assert not last_seen.advance(start, start._replace(size=2, edge="bb"))


def test_keys_of_release_1_keep_the_key_that_signed_the_register(tmp_path):
    keyring = Keyring(tmp_path)
    stored = json.loads(keyring.path.read_text())
    del stored["register_keys"]
    keyring.path.write_text(json.dumps(stored))
    signed = keyring.signing_key.id
    keyring.rotate()
    keyring.rotate()
    assert Keyring(tmp_path).register_key.id == signed != keyring.signing_key.id


@pytest.mark.parametrize("size", [2, 6], ids=["before its break", "after its break"])
def test_a_store_of_format_2_that_had_a_break_starts_a_new_log(site, watch, tmp_path, size):
    service, register = site.service, site.service.get(Register)
    origin, key = checkpoint(site).origin, NoteKey.parse(listed_keys(site)[0])
    pad(service, 3)
    old = {"type": "break_declared", "reason": "restore", "kept": 3, "cursor_offset": CURSOR_STEP}
    register.book(lambda _: [old])
    pad(service, 6)
    text = f"{origin}\n{size}\n{b64encode(register.store.tree(6).roots(size)[0]).decode()}\n"
    text += f"break 3 restore 2027-01-05T18:00:00.000Z {CURSOR_STEP}\n" * (size > 3)
    signature = key.id + bytes.fromhex(service.keyring.register_key.sign(text.encode()))
    (tmp_path / "state").write_text(f"{text}\n— {origin} {b64encode(signature).decode()}\n")
    cursor = ok(site.operator.get("/v1/operator/feed"))["next"]
    service.redis.hset(layout.STORE, "format", 2)
    service.redis.hdel(layout.STORE, "migrated:start_log_after_old_break")

    claim_store(service.parts)
    (started,) = feed(site, cursor)
    assert (started["type"], started["reason"], started["kept"]) == ("log_started", "upgrade", 6)
    assert checkpoint(site).origin == started["log"] != origin
    assert [log["size"] for log in logs(site)["logs"]] == [3, 7]
    code, said = watch("--accept-breaks")
    assert (code, "only grown" in said["detail"], len(said["breaks"])) == (0, True, 1 + (size < 3))
