"""After a restore, a saved feed brings back the chips, and what was decided about people."""

import gzip
import json
import time
from contextlib import nullcontext
from dataclasses import replace

import pytest

from tests.support.chips import STAKED, WHY, funded, pay, play_a_deal, wallet
from tests.support.clients import Caller, ok, refused, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster
from tests.support.tournaments import Club
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.players import test_devices as devices
from tests.zole_service.features.players.login import Login
from tests.zole_service.features.results.club import of_player
from zole_service.eventstore import cuts
from zole_service.eventstore.streams import Streams
from zole_service.features.backup import saving
from zole_service.features.ledger.repository import Accounts
from zole_service.features.operators.named_tokens import (
    OperatorsEnv,
    create_operator_token,
    repeat_revocations,
)

ME = "/v1/players/me"


@pytest.fixture
def login():
    running = Login()
    yield running
    running.stop()


@pytest.fixture
def site(redis_url, tmp_path, login):
    """On the real clock, as the commands are."""
    site = InProcess(
        redis_url, tmp_path / "data", lambda now: now, credit_limit=0, **login.settings
    )
    yield site
    site.service.close()


class Loss:
    """A backup of the `old` site, its saved feed, and the `new` site that is restored."""

    def __init__(self, old, target, start, folder):
        self.old, self.target, self._start = old, target, start
        self.file, self.feed = folder / "zole.backup", folder / "feed.ndjson"

    def back_up(self):
        self.old.run_due()
        run(self.old.settings, "backup", self.file, "--overwrite")

    def restore(self):
        self.old.run_due()
        self.feed.write_bytes(run(self.old.settings, "audit", "feed").stdout_bytes)
        assert "zole operator reconcile" in run(self.target, "restore", self.file).stdout
        self.new = self._start(self.target)
        return self.new

    def reconcile(self, *more, status=0):
        arguments = more or (self.feed, "--json")
        done = run(
            self.target, "operator", "reconcile", *arguments, "--note", "Lost.", status=status
        )
        return json.loads(done.stdout) if "--json" in arguments and status != 1 else done.output

    def back(self, player):
        return Caller(self.new.http, player.token, player.id)

    def verify(self):
        self.new.run_due()
        run(self.target, "audit", "verify")


@pytest.fixture
def start(start_restored, login):
    return lambda target: start_restored(target, time=lambda now: now, **login.settings)


@pytest.fixture
def loss(site, target, start, tmp_path):
    return Loss(site, target, start, tmp_path)


def signed_in(site, login, **claims):
    token = login.token(**claims)
    return Caller(site.http, token, ok(Caller(site.http, token).get(ME))["id"])


def decide(site, player, act, **more):
    return ok(site.operator.post(f"/v1/operator/players/{player.id}/{act}", WHY | more))


def test_what_was_withdrawn_after_the_backup_cannot_be_withdrawn_again(site, loss):
    (anna,) = funded(site, 5000, 1)
    loss.back_up()
    ok(pay(site, anna, -5000, "out"), 201)
    new = loss.restore()
    refused(pay(new, anna, -5000), 409, "withdrawals_closed")

    assert loss.reconcile()["withdrawals"] == 1
    assert loss.reconcile()["withdrawals"] == 0
    refused(pay(new, anna, -5000), 409, "insufficient_chips")
    assert pay(new, anna, -5000, "out").is_success
    ok(pay(new, anna, 70), 201), ok(pay(new, anna, -20), 201)
    assert wallet(loss.back(anna)) == (50, 0, 50)
    loss.verify()


def test_the_operator_can_say_that_nothing_was_lost(site, loss):
    (anna,) = funded(site, 50, 1)
    nothing = "operator", "reconcile", "--nothing-lost", "--note", "-"
    assert "has not been restored" in run(site.settings, *nothing, status=1).output
    loss.back_up()
    new = loss.restore()
    assert "either" in loss.reconcile(loss.feed, "--nothing-lost", status=2)
    assert "reconciled" in loss.reconcile("--nothing-lost")
    (logged,) = new.service.log.entries(action="reconcile")
    assert (logged.details["nothing_lost"], logged.details["note"]) == (True, "Lost.")
    ok(pay(new, anna, -50), 201)


def test_later_deals_and_prizes_are_booked_before_an_erasure_can_refund_the_fees(site, loss):
    players, club = funded(site), Club(site, 0, entry_fee=100, prizes=[100], rounds=1)
    for player in players:
        club.enter(player)
    table = seat_everyone(players[0], players, rules=STAKED | {"deals": 1})
    loss.back_up()
    play_a_deal(table, players)
    club.start().play_round()
    assert club.organiser.delete(ME).status_code == 204
    loss.restore()
    loss.reconcile()
    loss.verify()
    assert [wallet(loss.back(each)) for each in players] == [wallet(each) for each in players]


@pytest.mark.parametrize(("store", "ending"), [("server", "pay"), ("cluster", "refund")])
def test_a_backup_between_any_two_writes_of_a_tournaments_end_keeps_the_books(
    store, ending, site, target, second_redis, start, tmp_path, monkeypatch
):
    """Each write is made during a backup, just after its cut."""
    with Cluster(tmp_path / "cluster") if store == "cluster" else nullcontext() as cluster:
        if cluster:
            site = InProcess(cluster.url, tmp_path / "own", lambda now: now, credit_limit=0)
        players, club = funded(site), Club(site, 0, entry_fee=100, prizes=[70, 30], rounds=1)
        for player in players:
            club.enter(player)
        club.start()
        site.run_due()
        if ending == "pay":
            club.play(club.tables()[0])
        append, step, files, waiting = Streams.append, cuts._on_every_shard, [], []

        def append_during_a_backup(streams, commit, *more):
            if commit.format.kind not in (Accounts.aggregate.keys.kind, "tournament"):
                return append(streams, commit, *more)
            waiting.append(lambda: append(streams, commit, *more))
            files.append(run(site.settings, "backup", "-").stdout_bytes)
            return waiting.pop()

        def step_and_append(client, name, *more):
            replies = step(client, name, *more)
            if name == "recording":
                waiting.append(waiting.pop()())
            return replies

        with monkeypatch.context() as patch:
            patch.setattr(Streams, "append", append_during_a_backup)
            patch.setattr(cuts, "_on_every_shard", step_and_append)
            if ending == "refund":
                ok(site.operator.post(f"{club.path}/cancel"))
            site.run_due()
        real = [wallet(each) for each in players]
        standings = club.view()["standings"]
        statistics = of_player(site, players[0], "statistics")
        site.service.close()

    assert sum(chips for chips, *_ in real) == 3000
    assert len(files) > 3
    for number, file in enumerate(files):
        second_redis.client.flushall()
        fresh = replace(target, data_dir=tmp_path / f"new-{number}")
        run(fresh, "restore", "-", input=file)
        new = start(fresh)
        if ending == "refund" and number == 0:  # Its cut is from before the cancellation.
            ok(new.operator.post(f"{club.path}/cancel"))
        new.run_due()
        assert [wallet(Caller(new.http, each.token)) for each in players] == real
        assert ok(new.operator.get(club.path))["standings"] == standings
        assert of_player(new, players[0], "statistics") == statistics
        run(fresh, "audit", "verify")


def test_refunds_that_are_made_while_the_histories_are_copied_make_no_chips(
    site, loss, monkeypatch
):
    """The tournament and its pool are copied before they are made, and the wallets after."""
    players, club = funded(site), Club(site, 0, entry_fee=100, prizes=[100])
    for player in players:
        club.enter(player)
    wallets = {Accounts.aggregate.keys.stream(player.id).encode() for player in players}
    read_keys = saving.read_keys

    def read_wallets_last(client, keys, *ends):
        keys = set(keys)
        yield from read_keys(client, keys - wallets, *ends)
        if keys & wallets:
            ok(site.operator.post(f"{club.path}/cancel"))
            site.run_due()
            yield from read_keys(client, wallets, *ends)

    monkeypatch.setattr(saving, "read_keys", read_wallets_last)
    loss.back_up()
    assert [wallet(each)[0] for each in players] == [1000] * 3
    new = loss.restore()
    assert [wallet(loss.back(each))[0] for each in players] == [900] * 3
    assert ok(new.operator.get(club.path))["pool"] == 300
    loss.reconcile()
    loss.verify()
    assert [wallet(loss.back(each))[0] for each in players] == [1000] * 3


def test_a_backup_of_a_store_that_was_never_reconciled_needs_both_feeds(
    site, loss, start, redis_server, tmp_path
):
    (anna,) = funded(site, 5000, 1)
    loss.back_up()
    ok(pay(site, anna, -5000), 201)
    second, first_feed = loss.restore(), loss.feed.read_bytes()
    redis_server.client.flushall()
    again = Loss(second, replace(site.settings, data_dir=tmp_path / "third"), start, tmp_path)
    again.back_up()
    ok(pay(second, anna, 30), 201)
    again.restore()
    assert "never reconciled" in again.reconcile(status=1)
    again.feed.write_bytes(first_feed + again.feed.read_bytes())
    again.reconcile()
    assert wallet(again.back(anna))[0] == 30


def test_a_feed_is_read_as_people_save_it_and_refused_if_it_is_not_whole(
    site, loss, start_restored, second_redis, tmp_path
):
    other = start_restored(replace(loss.target, data_dir=tmp_path / "other"))
    other.player().create()
    other.run_due()
    foreign = run(other.settings, "audit", "feed").stdout_bytes
    second_redis.client.flushall()
    (anna,) = funded(site, 5000, 1)
    site.run_due()
    early = run(site.settings, "audit", "feed").stdout_bytes
    loss.back_up()
    for chips in (-1000, -2000):
        ok(pay(site, anna, chips), 201)
    new = loss.restore()
    new.run_due()
    whole = loss.feed.read_bytes()
    lines = whole.splitlines(keepends=True)

    for text, cause in [
        (b"", "it is empty"),
        (foreign, "another service's"),
        (whole.replace(b"-2000", b"-20"), "was edited"),
        (whole.replace(b"-2000", b"-2000.5"), "was edited"),
        (whole[:-9], f"line {len(lines)} is cut off"),
        (b"[]", "is no entry"),
        (b"".join(lines[:-2] + lines[-1:]), "it has a gap"),
        (lines[-1], "it has a gap"),
        (early, "before the backup"),
        (run(loss.target, "audit", "feed").stdout_bytes, "restored store's own"),
    ]:
        loss.feed.write_bytes(text)
        assert cause in loss.reconcile(status=1)
    refused(pay(new, anna, -1), 409, "withdrawals_closed")
    assert wallet(loss.back(anna))[0] == 5000

    respaced = "\r\n\r\n".join(json.dumps(json.loads(line), sort_keys=True) for line in lines)
    found = set()
    for text in (whole, gzip.compress(early + whole + whole), respaced.encode("utf-16")):
        loss.feed.write_bytes(text)
        found.add(loss.reconcile()["lost_entries"])
        assert wallet(loss.back(anna))[0] == 2000
    assert len(found) == 1


def test_a_feed_that_spans_an_earlier_restore_serves_a_second_one(
    site, loss, start, redis_server, tmp_path
):
    anna, janis = funded(site, 5000, 2)
    loss.back_up()
    ok(pay(site, anna, -1000), 201)
    decide(site, anna, "suspend"), decide(site, janis, "mute", minutes=5)
    second = loss.restore()
    first_feed, until = loss.feed.read_bytes(), site.service.players.muted_until(janis.id)
    loss.reconcile()
    ok(pay(second, anna, -200), 201)
    decide(second, anna, "reinstate")

    for number, earlier in enumerate([first_feed, b""]):
        redis_server.client.flushall()
        third = replace(site.settings, data_dir=tmp_path / f"third-{number}")
        again = Loss(second, third, start, tmp_path)  # From the same backup.
        again.restore()
        again.feed.write_bytes(earlier + again.feed.read_bytes())
        again.reconcile()
        assert wallet(again.back(anna))[0] == 3800
        assert not ok(again.back(anna).get(ME))["suspended"]
        assert again.new.service.players.muted_until(janis.id) == until
        again.verify()


def test_sanctions_are_repeated_but_a_decision_since_the_restore_stands(site, loss):
    barred, pardoned, forgiven, muted = site.players(4)
    decide(site, pardoned, "suspend")
    loss.back_up()
    decide(site, barred, "suspend"), decide(site, forgiven, "suspend")
    decide(site, pardoned, "reinstate"), decide(site, muted, "mute", minutes=5)
    new = loss.restore()
    decide(new, forgiven, "reinstate")

    def suspended():
        return [ok(loss.back(each).get(ME))["suspended"] for each in (barred, pardoned, forgiven)]

    assert (loss.reconcile()["suspensions"], suspended()) == (2, [True, False, False])
    assert new.service.players.muted_until(muted.id) == site.service.players.muted_until(muted.id)
    decide(new, barred, "reinstate"), decide(new, muted, "unmute")
    assert not {"suspensions", "mutes"} & loss.reconcile().keys()
    assert (suspended(), new.service.players.muted_until(muted.id)) == ([False] * 3, 0)
    loss.verify()


def test_erasures_and_revocations_are_repeated_whoever_made_them(site, loss, login):
    erased, left, shut_out, signed_out, robbed = guests = site.players(5)
    dace = signed_in(site, login, iat=int(time.time()) - 5)
    env, by = site.service.get(OperatorsEnv), site.service.log.command_line_operator()
    dismissed, kept = (Caller(site.http, create_operator_token(env, by, n)[1]) for n in "ab")
    loss.back_up()
    assert site.operator.delete(f"/v1/operator/players/{erased.id}").status_code == 204
    assert left.delete(ME).status_code == 204
    for player in (shut_out, dace):
        assert site.operator.delete(f"/v1/operator/players/{player.id}/tokens").status_code == 204
    assert signed_out.delete(f"{ME}/tokens").status_code == 204
    owner = Caller(site.http, ok(robbed.post(f"{ME}/tokens"), 201)["token"])
    ok(owner.get(ME))
    run(site.settings, "token", "revoke", "a")
    new = loss.restore()
    assert not any(text in loss.feed.read_text() for text in ("Anna", "Dace", owner.token))

    for counts in ((2, 4, 1), (0, 0, 0)):
        done = loss.reconcile()
        assert (
            tuple(done.get(n, 0) for n in ("erasures", "revocations", "operator_tokens")) == counts
        )
        for player in (*guests, dace):
            refused(loss.back(player).get(ME), 401, "invalid_token")
        assert [new.service.players.get(each.id) for each in (erased, left)] == [None, None]
        assert ok(loss.back(owner).get(ME))["id"] == robbed.id
        refused(loss.back(dismissed).get("/v1/operator/log"), 401, "invalid_token")
        ok(loss.back(kept).get("/v1/operator/log"))
    assert signed_in(new, login, iat=int(time.time()) + 2).id == dace.id
    loss.verify()


def test_devices_and_recovery_codes_are_as_they_were_left(site, loss):
    anna, janis = site.players(2)
    old_code, kept_code = devices.made(anna), devices.made(janis)
    thief = devices.signed_in(site, old_code)
    loss.back_up()
    devices.end(anna, thief)
    phone = devices.signed_in(site, devices.made(anna, devices.LINK), device_name="Tālrunis")
    devices.end(phone, anna)
    new_code = devices.made(phone)
    new = loss.restore()
    assert not any(text in loss.feed.read_text() for text in ("runis", new_code, phone.token))
    link = devices.made(loss.back(thief), devices.LINK)
    intruders = [devices.signed_in(new, code) for code in (link, old_code)]

    assert loss.reconcile()["devices"] == 1
    for ended in (anna, thief):
        refused(loss.back(ended).get(ME), 401, "invalid_token")
    for intruder in intruders:
        refused(intruder.get(ME), 401, "invalid_token")
    refused(devices.try_code(new, old_code), 422, "invalid_code")
    assert ok(loss.back(phone).get(ME))["id"] == anna.id
    assert devices.signed_in(new, kept_code).id == janis.id

    devices.end(devices.signed_in(new, new_code), loss.back(phone))
    assert not {"devices", "revocations", "recovery_codes"} & loss.reconcile().keys()
    refused(loss.back(phone).get(ME), 401, "invalid_token")
    refused(devices.try_code(new, new_code), 422, "invalid_code")
    loss.verify()


def test_a_revoked_share_link_stays_revoked_and_other_links_stand(site, loss):
    def share(player, table):
        return ok(player.post(f"/v1/tables/{table}/share"), 201)["share"]

    anna = site.player()
    links = {table: share(anna, table) for table in [anna.create(private=True) for _ in range(3)]}
    revoked, made_again, kept = links
    loss.back_up()
    for table in (revoked, made_again):
        assert anna.delete(f"/v1/tables/{table}/share").status_code == 204
    new = loss.restore()
    assert not any(code in loss.feed.read_text() for code in links.values())
    assert loss.back(anna).delete(f"/v1/tables/{made_again}/share").status_code == 204
    links[made_again] = share(loss.back(anna), made_again)

    assert loss.reconcile()["share_links"] == 1
    assert "share_links" not in loss.reconcile()
    opened = [
        t for t in links if new.nobody.get(f"/v1/tables/{t}/export", share=links[t]).is_success
    ]
    assert opened == [made_again, kept]
    loss.verify()


def test_a_revocation_that_names_no_operator_token_revokes_all_older_ones(site):
    env, by = site.service.get(OperatorsEnv), site.service.log.command_line_operator()
    create_operator_token(env, by, "a")
    act = {"type": "operator_acted", "action": "revoke_token", "log_seq": 9, "log_head": ""}
    assert repeat_revocations(env, by, [act | {"at": "2001-01-01T00:00:00.000Z"}]) == 0
    assert repeat_revocations(env, by, [act | {"at": "2999-01-01T00:00:00.000Z"}]) == 1


@pytest.mark.parametrize("returns_first", [False, True])
def test_a_login_from_after_the_backup_finds_its_chips(site, loss, login, returns_first):
    def link(subject, guest):
        ok(signed_in(site, login, sub=subject).post(f"{ME}/link", {"guest_token": guest.token}))
        return guest

    old_guest = site.player()
    loss.back_up()
    gone = signed_in(site, login, sub="reborn")
    ok(pay(site, gone, 7), 201)
    assert gone.delete(f"{ME}?forfeit_chips=true").status_code == 204
    players = {subject: signed_in(site, login, sub=subject) for subject in ("new", "reborn")}
    players |= {"old": link("old", old_guest), "young": link("young", site.player())}
    assert players["reborn"].id != gone.id
    for subject, player in players.items():
        ok(pay(site, player, 300, subject), 201)
        decide(site, player, "suspend"), decide(site, player, "mute")
    new = loss.restore()
    if returns_first:
        for subject in players:
            signed_in(new, login, sub=subject)
        ok(pay(new, players["new"], 300, "new"), 201)

    for _ in range(2):
        loss.reconcile()
        for subject, player in players.items():
            back = signed_in(new, login, sub=subject)
            assert pay(new, player, 300, subject).is_success
            assert (back.id, wallet(back)[0]) == (player.id, 300)
            assert new.service.players.get(back.id).suspended
            assert new.service.players.muted_until(back.id)
    refused(loss.back(old_guest).get(ME), 401, "invalid_token")
    loss.verify()

    for subject, player in players.items():
        assert new.operator.delete(f"/v1/operator/players/{player.id}").status_code == 204
        loss.reconcile()
        anew = signed_in(new, login, sub=subject)
        assert anew.id not in (player.id, gone.id)
        assert wallet(anew)[0] == 0


def test_a_link_that_cannot_be_repeated_is_named_and_keeps_withdrawals_closed(site, loss, login):
    (guest,) = funded(site, 50, 1)
    loss.back_up()
    ok(signed_in(site, login).post(f"{ME}/link", {"guest_token": guest.token}))
    new = loss.restore()
    blank = signed_in(new, login)
    blank.create(rules=STAKED | {"stake": 0})
    assert "both are in use" in loss.reconcile(loss.feed, status=3)
    refused(pay(new, guest, -50), 409, "withdrawals_closed")
    assert blank.delete(ME).status_code == 204
    loss.reconcile()
    ok(pay(new, guest, -50), 201)
