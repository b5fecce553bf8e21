import pytest

from tests.support.chips import STAKED, WHY, funded, play_a_deal, wallet
from tests.support.clients import ok, seat_everyone
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.deciding import FollowTable
from zole_service.features.ledger.repository import WALLETS
from zole_service.features.results.migrations import carry_balances_over
from zole_service.rebuilding import rebuild


def findings(site):
    return [f"{d.subject} {d.detail}" for d in site.service.get(BooksCheck).disagreements()]


@pytest.fixture
def played(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    won = play_a_deal(table, players)
    assert findings(site) == []  # Late is not wrong.
    site.run_due()
    assert findings(site) == []
    return players, table, won


@pytest.mark.parametrize(
    ("more_won", "more_held", "expected"),
    [
        (5, 0, ["sum to 5, not to 0", "which has paid", "the register"]),
        (0, 5, ["belongs to no open seat"]),
        (0, -5, ["and the seat has"]),
    ],
)
def test_a_wallet_that_differs_from_its_table_is_found_and_rebuilt(
    site, played, more_won, more_held, expected
):
    (anna, *_), table, won = played
    before, seq = wallet(anna), anna.view(table)["version"]
    wrong = FollowTable(table, seq, won[0] + more_won, before[1] + more_held)
    site.service.wallets.update(anna.id, lambda _: [wrong])
    site.run_due()

    found = findings(site)
    assert len(found) == len(expected), found
    assert all(words in finding for words, finding in zip(expected, found, strict=True)), found
    rebuild(site.service)
    assert (findings(site), wallet(anna)) == ([], before)


def test_what_a_lost_table_paid_stands_if_the_register_has_it(site, played):
    players, table, won = played
    site.service.redis.delete(*site.service.redis.keys(f"zole:*:{table}"))
    assert table in rebuild(site.service).damaged
    assert [wallet(player)[0] for player in players] == [1000 + each for each in won]


def test_a_table_that_a_backup_has_only_in_its_wallets_is_found_and_undone(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    play_a_deal(table, players)
    site.service.bookkeeper.post_results(site.service.tables.load(table))
    site.service.redis.delete(*site.service.redis.keys(f"zole:*:{table}"))
    assert sum("belongs to no open seat" in finding for finding in findings(site)) == 3
    rebuild(site.service)
    assert [wallet(player) for player in players] == [(1000, 0, 1000)] * 3


def test_a_prize_that_no_fee_covers_is_found(site):
    site.service.get(Cashier).pay_prize(site.player().id, "tournament:t", 9, "prize")
    site.run_due()
    assert findings(site) == ["books tournament:t has paid out 9 chips more than it took"]


def test_balances_and_corrections_from_before_wallets_carry_over_and_play_goes_on(start_site):
    site = start_site()
    anna, *_ = players = site.players()
    table = seat_everyone(anna, players, rules=STAKED)
    first = play_a_deal(table, players)
    correction = WHY | {"chips": -7, "reference": "r"}
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/corrections", correction), 201)
    site.run_due()
    site.service.redis.delete(*(WALLETS.keys.stream(player.id) for player in players))

    for _ in range(2):
        site.service.bind(carry_balances_over.function)()
    assert site.service.wallets.of(anna.id).chips == first[0] - 7
    second = play_a_deal(table, players)
    site.run_due()
    assert wallet(anna)[0] == first[0] + second[0] - 7
    assert findings(site) == []
