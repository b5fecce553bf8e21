"""The audit of the books, and what is done about histories that are damaged or lost."""

import pytest

from tests.support.chips import STAKED, WHY, balances, funded, pay, play_a_deal, wallet
from tests.support.clients import ok, refused, seat_everyone
from tests.support.histories import run_zole
from tests.support.tournaments import Club
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.outbox import ALL_SHARDS, Outbox
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.deciding import Make, Receive
from zole_service.features.ledger.events import HoldSet
from zole_service.features.ledger.followers import LEDGER
from zole_service.features.ledger.repository import ACCOUNTS
from zole_service.features.ledger.transfers import Transfer, pool_of, table_account, wallet_of
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tournaments.aggregate import TOURNAMENTS
from zole_service.jobs.following import Dispatcher
from zole_service.rebuilding import rebuild

REASON = "--reason", "fault", "--note", "A test."


def findings(site):
    return [f"{d.subject} {d.detail}" for d in site.service.get(BooksCheck).disagreements()]


def damage(site, stream):
    """Append an entry that the service did not write."""
    last = int(site.service.redis.xrevrange(stream, count=1)[0][0].partition(b"-")[0])
    site.service.redis.execute_command("XADD", stream, f"{last + 1}-0", "h", 1, "m", 1, "b", 1)


@pytest.fixture
def played(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    won = play_a_deal(table, players)
    assert findings(site) == []  # Late is not wrong.
    site.run_due()
    assert findings(site) == []
    return players, table, won


@pytest.fixture
def club(site):
    """Three players have paid all of their chips into a pool, of which the winner gets 80%."""
    club = Club(site, 0, rounds=1, entry_fee=1000, prizes=[80])
    for player in funded(site):
        club.enter(player)
    site.run_due()
    return club


def lose_the_outboxes(site):
    site.service.redis.delete(*map(outbox_key, ALL_SHARDS))


@pytest.mark.parametrize("followed_steps", [0, 1], ids=["the table's", "its account's"])
def test_a_rebuild_hands_lost_outbox_entries_back_and_moves_no_chip(site, followed_steps):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    site.run_due()
    play_a_deal(table, players)
    for _ in range(followed_steps):
        site.service.get(Dispatcher).dispatch()
    lose_the_outboxes(site)
    site.run_due()

    def chips():
        return [site.service.accounts.wallet(player.id).chips for player in players]

    before = chips()
    assert findings(site)
    rebuild(site.service)
    assert chips() == before
    site.run_due()
    seats = site.service.tables.load(table).table
    won = [now - then for now, then in zip(chips(), before, strict=True)]
    assert won == [score * seats.rules.stake for score in seats.scores]
    assert findings(site) == []


def test_a_rebuild_of_sound_books_hands_nothing_back(site, played):
    rebuild(site.service)
    assert not site.service.get(Outbox).owed(LEDGER)


def test_chips_that_no_other_account_gave_are_found(site, played):
    (anna, *_), table, _ = played
    gift = Transfer("deal", 5, table_account(table), "forged", table)
    site.service.accounts.take(wallet_of(anna.id), lambda _: [Receive(gift)])
    site.run_due()
    found = "\n".join(findings(site))
    assert all(words in found for words in ("which has given it", "the register", "no open seat"))


@pytest.mark.parametrize(("more", "words"), [(5, "no open seat"), (-5, "and the seat has")])
def test_a_hold_that_differs_from_its_seat_is_found(site, played, monkeypatch, more, words):
    (anna, *_), table, _ = played
    monkeypatch.setattr(ACCOUNTS, "decide", lambda *_: [HoldSet(table, wallet(anna)[1] + more)])
    site.service.accounts.take(wallet_of(anna.id), lambda _: [])
    monkeypatch.undo()
    (found,) = findings(site)
    assert words in found


def test_a_lost_wallet_is_found(site, played):
    site.service.redis.delete(*site.service.redis.keys(f"zole:*:wallet-*:{played[0][0].id}"))
    assert any("house:payments has -1000 chips from" in each for each in findings(site))


def test_with_its_index_lost_a_wallet_takes_no_transfer_twice(site):
    anna = site.player()
    ok(pay(site, anna, 5, "once"), 201)
    site.service.redis.delete(ACCOUNTS.keys.tags(anna.id))
    refused(pay(site, anna, 5, "once"), 500, "history_damaged")
    assert findings(site)[0] == "wallet its index of transfers is wrong"
    rebuild(site.service)
    assert ok(pay(site, anna, 5, "once"), 201)["balance"] == 5


def test_what_a_lost_table_paid_stands(site, played):
    players, table, won = played
    site.service.redis.delete(*site.service.redis.keys(f"zole:*:{table}"))
    assert table in rebuild(site.service).damaged
    assert [wallet(player)[0] for player in players] == [1000 + each for each in won]
    assert run_zole("operator", "free-chips", table, *REASON, site=site).exit_code == 0
    assert [wallet(player)[1] for player in players] == [0, 0, 0]


def test_a_quarantine_frees_a_damaged_tables_holds(site, played):
    players, table, won = played
    assert "can be read" in run_zole("operator", "free-chips", table, *REASON, site=site).output
    damage(site, TABLES.keys.stream(table))
    ok(site.operator.post(f"/v1/operator/tables/{table}/quarantine", WHY))
    assert [wallet(player) for player in players] == [(1000 + w, 0, 1000 + w) for w in won]


def test_a_pool_pays_no_more_than_it_took(site, club):
    player = next(iter(club.players.values()))
    prize = Transfer("prize", -3001, wallet_of(player.id), "place 1")
    site.service.accounts.take(pool_of(club.id), lambda _: [Make(prize)])
    site.run_due()
    assert (wallet(player)[0], balances(site)[pool_of(club.id)]) == (0, 3000)


def test_what_a_pool_does_not_pay_out_is_the_houses_and_no_rebuild_refunds_it(site, club):
    club.start().play_round()
    site.run_due()
    before = balances(site)
    assert (before["house:tournaments"], before["house:payments"]) == (600, -3000)
    assert sorted(wallet(player)[0] for player in club.players.values()) == [0, 0, 2400]

    site.service.redis.delete(TOURNAMENTS.keys.stream(club.id))
    assert club.id in rebuild(site.service).damaged
    assert run_zole("operator", "free-chips", club.id, *REASON, site=site).exit_code == 0
    site.run_due()
    assert balances(site) == before


def test_a_damaged_tournaments_fees_can_be_freed(site, club):
    damage(site, TOURNAMENTS.keys.stream(club.id))
    for _ in range(2):
        assert run_zole("operator", "free-chips", club.id, *REASON, site=site).exit_code == 0
    assert [wallet(player) for player in club.players.values()] == [(1000, 0, 1000)] * 3
