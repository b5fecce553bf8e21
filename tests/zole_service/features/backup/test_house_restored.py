"""The house's policy, limits, freezes and erased names are right after a restore is reconciled."""

import pytest

from tests.support.chips import WHY, balances, funded, pay, wallet
from tests.support.clients import ok, refused, seat_everyone
from tests.support.halls import Hall
from tests.zole_service.features.backup import test_reconciling as reconciling
from tests.zole_service.features.backup.test_reconciling import decide, signed_in
from tests.zole_service.features.ledger.test_limits import DAY, exclude, put
from tests.zole_service.features.ledger.test_rake import RULES, concede
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.operations.test_sanctions import sanctions
from tests.zole_service.features.tournaments.test_halls import stored
from zole_service.features.operators.house import House

login, site, start, loss = reconciling.login, reconciling.site, reconciling.start, reconciling.loss


@pytest.mark.parametrize("closes_first", [False, True])
def test_each_seat_pays_the_rake_of_its_real_win_once(site, loss, closes_first):
    run(site.settings, "operator", "house", "--rake", 10)
    players = funded(site, 2000)
    half_played = seat_everyone(players[0], players, rules=RULES)
    concede(half_played, players)
    loss.back_up()
    concede(half_played, players)
    lost, undone = (seat_everyone(players[0], players, rules=RULES) for _ in range(2))
    for table in (lost, lost, undone, undone):
        concede(table, players)
    ok(site.operator.post(f"/v1/operator/tables/{undone}/reversals", WHY | {"deal": 1}), 201)
    new = loss.restore()
    real = [wallet(each) for each in players]
    if closes_first:  # The restored table is raked as it stood in the backup.
        ok(new.operator.post(f"/v1/operator/tables/{half_played}/close", WHY))
        new.run_due()
    for _ in range(2):
        loss.reconcile()
        loss.verify()
        assert [wallet(loss.back(each)) for each in players] == real
        assert balances(new)["house:rake"] == balances(site)["house:rake"] == 16 + 16 + 8


@pytest.mark.parametrize("is_reconciled", [False, True])
def test_a_recovered_table_leaves_each_seat_its_win_less_the_rake(
    site, loss, tmp_path, is_reconciled
):
    run(site.settings, "operator", "house", "--rake", 10)
    players = funded(site, 2000)
    table = seat_everyone(players[0], players, rules=RULES)
    concede(table, players)
    loss.back_up()
    concede(table, players)
    (export := tmp_path / "table.ndjson").write_text(
        site.operator.get(f"/v1/tables/{table}/export").text
    )
    new = loss.restore()
    assert balances(site)["house:rake"] == 16
    real = [wallet(each) for each in players]
    if is_reconciled:
        loss.reconcile()
    for _ in range(2):
        run(loss.target, "audit", "recover", export, "--note", "Restored.")
        new.run_due()
        assert [wallet(loss.back(each)) for each in players] == real
        loss.reconcile()
        assert [wallet(loss.back(each)) for each in players] == real
    loss.verify()


def test_limits_and_freezes_are_repeated_and_outlive_a_lost_erasure(site, loss, login):
    limited, frozen = funded(site, count=2)
    loss.back_up()
    dace = signed_in(site, login)
    ok(exclude(site, dace, 2 * DAY)), ok(put(limited, deposit_limit=1200))
    decide(site, dace, "suspend", until="2999-01-01"), decide(site, frozen, "freeze")
    before = sanctions(dace)
    assert before["suspension"][0] == WHY["reason"] != "other"
    assert site.operator.delete(f"/v1/operator/players/{dace.id}").status_code == 204
    new = loss.restore()
    assert loss.reconcile().items() >= {"limits": 2, "freezes": 1, "suspensions": 1}.items()
    assert not {"limits", "freezes"} & loss.reconcile().keys()
    refused(pay(new, limited, 201), 409, "deposit_limit_reached")
    refused(pay(new, frozen, -1), 409, "wallet_frozen")
    back = signed_in(new, login, name="Back")
    assert back.id != dace.id
    assert sanctions(back) == before
    loss.verify()


def test_a_later_policy_is_repeated_and_a_decision_since_the_restore_stands(site, loss):
    loss.back_up()
    run(site.settings, "operator", "house", "--rake", 2.5, "--stakes", "1,5")
    run(site.settings, "operator", "credit-limit", 300)
    house = loss.restore().service.get(House)
    assert loss.reconcile()["policy_changes"] == 2
    assert house.policy().terms == site.service.get(House).policy().terms
    assert house.policy().credit_limit == 300
    run(loss.target, "operator", "house", "--rake", 1)
    run(loss.target, "operator", "credit-limit", 0)
    assert "policy_changes" not in loss.reconcile()
    assert (house.policy().terms.rake_basis_points, house.policy().credit_limit) == (100, 0)
    loss.verify()


@pytest.mark.parametrize("in_a_later_stage", [False, True])
def test_an_entrants_erased_name_does_not_come_back(site, loss, in_a_later_stage):
    secretary = site.player()
    season = ok(secretary.post("/v1/seasons", {"name": "Winter"}), 201)["id"]
    options = {"season": season} if in_a_later_stage else {}
    hall = Hall(site, 4, secretary=secretary, **options).start()
    erased = hall.ids[0]
    hall.do("rulings", {"entrant": erased, "kind": "warning", "reason": "Swore"})
    loss.back_up()
    if in_a_later_stage:
        hall = Hall(site, 4, secretary=secretary, **options)
    ok(hall.send("DELETE", f"/entrants/{erased}/name"))
    new = loss.restore()
    assert b"Person 1" in stored(new)
    assert loss.reconcile()["entrant_names"] == 1
    assert [x in stored(new) for x in (b"Person 1", b"Swore", b"Person 2")] == [False, False, True]
    assert "entrant_names" not in loss.reconcile()
    loss.verify()
