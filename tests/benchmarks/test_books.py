"""A short simulation of the books, and proof that it finds chips that are made."""

from collections import Counter
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import pytest

from benchmarks.chaos.books.limits import DEPOSIT_LIMIT, LOSS_LIMIT, Promises
from benchmarks.chaos.books.workers import simulate, workers
from tests.support.chips import funded
from tests.support.tournaments import Club
from zole_service import rebuilding
from zole_service.features.backup import saving
from zole_service.features.ledger.deciding import Receive
from zole_service.features.ledger.transfers import id_in


@pytest.fixture(scope="module")
def pool():
    with workers(1) as pool:
        yield pool


@pytest.mark.slow
def test_no_chip_is_made_or_lost_and_no_limit_is_passed(pool):
    wanted = {"crashes", "stalls", "restores", "lost histories", "deals", "entries", "checks"}
    wanted |= {"chips of rake", "loss_limit_reached", "deposit_limit_reached", "wallet_frozen"}
    seen = Counter()
    for seed in range(1, 20):  # As many stores as it takes for all of that to happen.
        seen += pool.submit(simulate, seed).result()
        if not (missing := wanted - set(seen)):
            break
    assert not missing


@pytest.mark.slow
def test_a_seed_gives_the_same_run_in_another_process_and_on_other_servers(pool):
    with workers(1) as fresh:
        first, second = (x.submit(simulate, 1, restore_in_play).result() for x in (pool, fresh))
    assert first == second
    assert first["steps"] > 500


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


def restore_in_play(life):
    for _ in range(40):
        life.suffer_an_act()
    life.back_up()
    life.restore()


def lose_histories(life):
    for _ in range(3):
        for _ in range(15):
            life.suffer_an_act()
        life.lose_a_history()


def rebuild_and_refund(service):
    for pool, _ in service.accounts.all():
        if (id := id_in(pool, "tournament")) and not service.tournaments.load_if_any(id):
            for fee in (x.transfer for x in service.accounts.posted(pool)):
                refund = Receive(fee._replace(kind="refund", account=pool))
                service.accounts.take(fee.account, lambda _, steps=[refund]: steps)


FAULTS = {
    None: nullcontext,
    "a backup is not one cut": partial(patch.object, saving, "_cut", lambda *_: None),
    "a rebuild refunds a lost pool": partial(
        patch.object, rebuilding, "rebuild", rebuild_and_refund
    ),
}


def finding(fault, seed, script):
    """What the simulation finds wrong, if anything. It runs in a worker."""
    with FAULTS[fault]():
        try:
            simulate(seed, script)
        except AssertionError as error:
            return str(error)
    return ""


@pytest.mark.parametrize(
    ("fault", "script", "expected"),
    [
        ("a backup is not one cut", restore_in_play, "the restore made "),
        ("a rebuild refunds a lost pool", lose_histories, "a rebuild has moved chips"),
    ],
)
@pytest.mark.slow
def test_it_finds_a_fault_that_is_put_back(pool, fault, script, expected):
    def found(fault, seed):
        return pool.submit(finding, fault, seed, script).result()

    # In some stores the fault does no harm, and in some another check sees it first.
    seed = next((seed for seed in range(1, 50) if found(fault, seed).startswith(expected)), None)
    assert seed is not None
    assert found(None, seed) == ""
