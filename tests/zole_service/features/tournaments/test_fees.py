"""Entry fees, refunds and prizes, through the wallets."""

import pytest

from tests.support.chips import WHY
from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from tests.support.tournaments import Club
from tests.zole_service.features.ledger.test_credit import set_limit
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.tournaments.treasury import Treasury


@pytest.fixture
def site(start_site):
    return start_site(credit_limit=0)


def funded(site, chips=100):
    player = site.player()
    deposit = {"chips": chips, "reference": player.id}
    assert site.operator.post(f"/v1/operator/players/{player.id}/deposits", deposit).is_success
    return player


def chips(player):
    balance = ok(player.get(f"/v1/players/{player.id}/balance"))
    assert balance["held"] == 0
    return balance["available"]


def paid_club(site, players=3, **options):
    club = Club(site, 0, entry_fee=25, **{"prizes": [100]} | options)
    for _ in range(players):
        club.enter(funded(site))
    return club


def is_sound(site):
    site.run_due()
    result = run_zole("audit", "verify", site=site)
    return result.exit_code == 0 or print(result.stdout)


def test_fees_make_a_pool_that_is_paid_out_by_place(site):
    club = paid_club(site, 4, rounds=1, prizes=[50, 30]).start()
    assert ([*map(chips, club.players.values())], club.view()["pool"]) == ([75] * 4, 100)
    club.play_round()
    standings = club.view()["standings"]
    assert [row["prize"] for row in standings] == [50, 30, 0, 0]
    assert [chips(club.players[row["player"]]) for row in standings] == [125, 105, 75, 75]
    assert is_sound(site)


def test_a_player_who_cannot_pay_is_not_entered_and_can_enter_once_they_can(site):
    club, poor = paid_club(site, 0), funded(site, 24)
    refused(poor.post(f"{club.path}/entries", key="same"), 409, "insufficient_chips")
    assert (club.view()["entrants"], chips(poor)) == (0, 24)
    site.operator.post(f"/v1/operator/players/{poor.id}/deposits", {"chips": 1, "reference": "x"})
    for _ in range(2):
        ok(poor.post(f"{club.path}/entries", key="same"))
    refused(poor.post(f"{club.path}/entries"), 409, "already_entered")
    assert is_sound(site)
    assert (club.view()["entrants"], chips(poor)) == (1, 0)


def test_withdrawing_refunds_the_fee_only_before_the_start_and_cancelling_refunds_all(site):
    club = paid_club(site)
    player = next(iter(club.players.values()))
    for before_the_start in (True, True, False):
        if not before_the_start:
            club.start()
        club.withdraw(player.id)
        assert chips(player) == (100 if before_the_start else 75)
        club.enter(player)
        assert chips(player) == 75
    ok(site.operator.post(f"{club.path}/cancel"))
    assert [*map(chips, club.players.values())] == [100] * 3
    assert is_sound(site)


@pytest.mark.parametrize("entered", [False, True])
@pytest.mark.parametrize("retried", [False, True])
def test_an_entry_that_a_crash_cuts_short_is_paid_once_or_not_at_all(
    site, monkeypatch, entered, retried
):
    club, player, reserve = paid_club(site, 0), funded(site), Treasury.reserve_fee

    def die(*arguments):
        raise SystemExit

    # It dies with the fee reserved, and either before the tournament's append or after it.
    monkeypatch.setattr(Bookkeeper, "settle", die)
    if not entered:
        monkeypatch.setattr(Treasury, "reserve_fee", lambda *given: die(reserve(*given)))
    with pytest.raises(SystemExit):
        club.enter(player)
    monkeypatch.undo()
    if retried:
        player.post(f"{club.path}/entries")
    club.wait(60)
    assert (club.view()["entrants"], chips(player)) == ((1, 75) if retried or entered else (0, 100))
    assert is_sound(site)


@pytest.mark.parametrize("act", ["start", "cancel"])
def test_a_fee_is_not_kept_if_entries_close_while_it_is_being_paid(site, monkeypatch, act):
    club, late, charge = paid_club(site, rounds=1), funded(site), Treasury.reserve_fee

    def close_entries_first(*arguments):
        club.do(act)
        return charge(*arguments)

    monkeypatch.setattr(Treasury, "reserve_fee", close_entries_first)
    assert late.post(f"{club.path}/entries").status_code == 409
    assert chips(late) == 100
    assert is_sound(site)


def test_a_backup_taken_during_a_round_restores_and_plays_to_the_prizes(site, start_site, tmp_path):
    club = paid_club(site, 6, prizes=[100]).start()
    club.play(club.tables()[0])
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    site.service.redis.flushall()
    restored = run_zole("restore", tmp_path / "backup", site=site)
    assert restored.exit_code == 0, restored.output
    club.site = site = start_site(credit_limit=0)
    site.advance(60)  # The restore went by the real time, and the test's clock has stood still.
    for caller in (club.organiser, *club.players.values()):
        caller.http = site.http
    for _ in range(2):
        club.play_round()
        club.wait()
    assert (club.view()["name"], club.view()["status"]) == ("Club evening", "finished")
    assert sorted(map(chips, club.players.values())) == [75] * 5 + [225]
    assert is_sound(site)


def test_importing_a_tournament_moves_no_chips(site, start_site):
    club = paid_club(site, rounds=1, prizes=[100]).start()
    club.play_round()
    export = club.export()
    site.service.redis.flushall()
    other = start_site(credit_limit=0)
    assert run_zole("audit", "import", "-", site=other, stdin=export).exit_code == 0
    assert run_zole("rebuild", site=other).exit_code == 0
    assert is_sound(other)
    assert other.service.redis.keys("*wallet-events*") == []


@pytest.mark.parametrize("started", [False, True])
def test_erasure_asks_about_chips_that_are_all_in_a_fee(site, started):
    club, player = paid_club(site), funded(site, 25)
    club.enter(player)
    if started:
        club.start()
    assert refused(player.delete("/v1/players/me"), 409, "chips_left")["chips"] == 25


@pytest.mark.parametrize("started", [False, True])
def test_a_fee_that_is_charged_back_leaves_the_pool(site, started):
    club, player = paid_club(site), funded(site, 25)
    club.enter(player)
    if started:
        club.start()
    chargeback = WHY | {"chips": -25, "reference": "chargeback", "overdraw": True}
    ok(site.operator.post(f"/v1/operator/players/{player.id}/corrections", chargeback), 201)
    assert (club.view()["pool"], chips(player)) == (75, 0)
    statuses = {row["player"]: row["status"] for row in club.view()["standings"]}
    assert statuses.get(player.id) == ("removed" if started else None)
    assert is_sound(site)


def test_a_write_off_cancels_a_tournament_whose_fees_were_paid_on_credit(start_site):
    site = start_site()
    club = Club(site, 3, entry_fee=25, prizes=[100]).start()
    set_limit(site, "0", "--balances", "write-off", "--note", "Play for money starts today.")
    assert (club.view()["status"], [*map(chips, club.players.values())]) == ("cancelled", [0] * 3)
    site.advance(60)  # The command went by the real time, and the test's clock has stood still.
    assert is_sound(site)
