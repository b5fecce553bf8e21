"""A short simulation of the books, and proof that it finds chips that are made."""

from collections import Counter

import pytest

from benchmarks.chaos.books.limits import DEPOSIT_LIMIT, LOSS_LIMIT, Promises
from benchmarks.chaos.books.simulation import simulate
from tests.support.chips import funded
from tests.support.redis_server import RedisServer
from tests.support.tournaments import Club
from zole_service import rebuilding
from zole_service.features.backup import saving
from zole_service.features.ledger.deciding import Receive
from zole_service.features.ledger.transfers import id_in


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folders = (tmp_path_factory.mktemp("books") for _ in range(2))
    with RedisServer(next(folders)) as first, RedisServer(next(folders)) as second:
        yield first, second


def run(servers, seeds):
    seen = Counter()
    for seed in seeds:
        simulate(servers, seed, seen)
    return seen


def test_no_chip_is_made_or_lost_and_no_limit_is_passed(servers):
    wanted = {"crashes", "stalls", "restores", "lost histories", "deals", "entries", "checks"}
    wanted |= {"chips of rake", "loss_limit_reached", "deposit_limit_reached", "wallet_frozen"}
    seen = Counter()
    for seed in range(1, 10):  # As many stores as it takes for all of that to happen.
        simulate(servers, seed, seen)
        if not (missing := wanted - set(+seen)):
            break
    assert not missing


@pytest.mark.parametrize(
    ("deposit", "fee"), [(DEPOSIT_LIMIT, LOSS_LIMIT + 1), (DEPOSIT_LIMIT + 1, LOSS_LIMIT)]
)
def test_its_check_finds_a_limit_that_was_passed_by_one_chip(start_site, deposit, fee):
    site, promises = start_site(credit_limit=0), Promises()
    (anna,) = funded(site, deposit, count=1)
    Club(site, 0, organiser=site.operator, entry_fee=fee, prizes=[100]).enter(anna)
    promises.limited.add(anna.id)
    with pytest.raises(AssertionError, match=f"{anna.id}.*(451|1501)"):
        promises.check(site.service.accounts)


@pytest.mark.slow
def test_it_fails_if_a_backup_is_not_one_cut(servers, monkeypatch):
    monkeypatch.setattr(saving, "_cut", lambda *_: None)
    with pytest.raises(AssertionError, match=r"the restore made -?\d+ chips"):
        run(servers, range(1, 20))


@pytest.mark.slow
def test_it_fails_if_a_rebuild_refunds_the_fees_of_a_missing_tournament(servers, monkeypatch):
    def rebuild_and_refund(service):
        for pool, _ in service.accounts.all():
            if (id := id_in(pool, "tournament")) and not service.tournaments.load_if_any(id):
                for fee in (x.transfer for x in service.accounts.posted(pool)):
                    refund = Receive(fee._replace(kind="refund", account=pool))
                    service.accounts.take(fee.account, lambda _, steps=[refund]: steps)

    monkeypatch.setattr(rebuilding, "rebuild", rebuild_and_refund)
    with pytest.raises(AssertionError, match="a rebuild has moved chips"):
        run(servers, range(1, 20))
