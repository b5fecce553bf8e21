"""The rake, and the house's limits."""

import pytest

from tests.support.chips import STAKED, WHY, balances, funded, pay, wallet
from tests.support.clients import QUICK, ok, refused, seat_everyone
from tests.support.histories import run_zole
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.transfers import RAKE, Transfer, wallet_of
from zole_service.problems import StartupError

RULES = STAKED | {"buy_in": 400, "deals": 2}


def concede(table, players):
    """Whoever is on turn loses 160 chips, and the others win 80 each."""
    loser = players[players[0].view(table)["turn"]["seat"]]
    loser.act(table, {"type": "bid", "contract": "zole"})
    loser.act(table, {"type": "concede"})
    return loser


def play(site, players):
    """Two players end 80 chips down, and the one who is returned 160 up."""
    table = seat_everyone(players[0], players, rules=RULES)
    losers = [concede(table, players) for _ in range(2)]
    site.run_due()
    return table, next(each for each in players if each not in losers)


def reverse(site, table, **body):
    ok(site.operator.post(f"/v1/operator/tables/{table}/reversals", WHY | body), 201)
    site.run_due()


@pytest.mark.parametrize(
    ("flags", "chips"),
    [({}, 0), ({"rake": 3.3}, 5), ({"rake": 10, "rake_cap": 7}, 7), ({"rake": 0.5}, 0)],
)
def test_the_house_takes_its_share_of_a_net_win_rounded_down(start_site, flags, chips):
    site = start_site(credit_limit=0, **flags)
    players = funded(site)
    table, winner = play(site, players)
    assert sorted(wallet(each)[0] for each in players) == [920, 920, 1160 - chips]
    assert balances(site).get(RAKE, 0) == chips
    sheet = ok(site.nobody.get(f"/v1/tables/{table}/score-sheet"))
    assert sheet["rake_chips"] == [chips * (each is winner) for each in players]


def test_the_rake_is_shown_beforehand_stays_fixed_and_is_in_every_account_of_it(start_site):
    site = start_site(credit_limit=0, rake=5)
    players, shown = funded(site), {"percent": 5, "cap": None}
    table = players[0].create(rules=RULES)
    assert ok(site.nobody.get("/v1/house"))["rake"] == site.nobody.view(table)["rake"] == shown
    assert [row["rake"] for row in ok(players[1].get("/v1/tables"))["tables"]] == [shown]
    assert site.nobody.view(players[0].create())["rake"] is None
    assert '"percent": 50' in run_zole("operator", "house", "--rake", 50, site=site).stdout
    for each in players[1:]:
        ok(each.post(f"/v1/tables/{table}/seats"))
    concede(table, players), concede(table, players)
    site.run_due()

    lines = ok(site.operator.get("/v1/operator/statement"))["lines"]
    raked = [(x["chips"], x["account"], x["table"]) for x in lines if x["kind"] == "rake"]
    assert raked == [(-8, RAKE, table)]
    ledgers = run_zole("audit", "export", "--format", "ledgers", site=site).stdout
    assert f",rake,{table},,,,,-8," in ledgers.replace('"', "")
    assert "takes 5% of each seat's net win" in run_zole("audit", "replay", table, site=site).stdout
    assert run_zole("audit", "verify", site=site).exit_code == 0
    assert ok(players[0].post(f"/v1/tables/{table}/rematch"))["rake"]["percent"] == 50


def test_a_reversal_gives_the_rake_back_and_needs_only_the_net_win(start_site):
    site = start_site(credit_limit=0, rake=10)
    players = funded(site)
    table, winner = play(site, players)
    reverse(site, table, deal=1)
    assert (wallet(winner)[0], balances(site)[RAKE]) == (1072, 8)
    assert sum(ok(winner.get(f"/v1/tables/{table}/score-sheet"))["rake_chips"]) == 8
    ok(pay(site, winner, -1000), 201)
    reverse(site, table)
    assert (wallet(winner)[0], balances(site)[RAKE]) == (0, 0)
    assert not list(site.service.get(BooksCheck).disagreements())


def test_the_audit_names_a_rake_that_was_not_due(start_site):
    site = start_site(credit_limit=0, rake=10)
    table, winner = play(site, funded(site))
    extra = Make(Transfer("rake", -3, RAKE, "extra", table))
    site.service.accounts.take(wallet_of(winner.id), lambda _: [extra])
    site.run_due()
    (found,) = site.service.get(BooksCheck).disagreements()
    assert "+3 chips more than the rake" in str(found)


def test_writing_a_tally_off_writes_its_rake_off_too(start_site):
    site = start_site(rake=10)
    players = site.players()
    play(site, players)
    run_zole("operator", "credit-limit", 0, "--balances", "write-off", site=site)
    assert [wallet(each)[0] for each in players] == [0, 0, 0]


def test_quick_match_seats_nobody_at_a_table_with_an_earlier_rake(start_site):
    site = start_site(rake=10)
    anna, janis = site.players(2)
    first = ok(anna.post("/v1/quick-match", {"rules": RULES}))
    run_zole("operator", "house", "--rake", 1, site=site)
    second = ok(janis.post("/v1/quick-match", {"rules": RULES}))
    assert (first["rake"]["percent"], second["rake"]["percent"]) == (10, 1)


def test_house_limits_can_be_read_and_each_refusal_names_its_own(start_site):
    limits = {"max_staked_turn_seconds": 60, "max_staked_deals": 8, "paid_organisers": "operators"}
    start_site(stakes="10, 5", **limits)
    site = start_site()  # A process without the flags goes by the store.
    assert ok(site.nobody.get("/v1/house")).items() >= (limits | {"stakes": [5, 10]}).items()
    anna, allowed = site.player(), {"stake": 5, "turn_seconds": 60, "deals": 8}
    for path in ("/v1/tables", "/v1/quick-match"):
        for change, code in (
            ({"stake": 6}, "stake_not_offered"),
            ({"turn_seconds": 61}, "turn_too_long"),
            ({"turn_seconds": None}, "turn_too_long"),
            ({"deals": 9}, "table_too_long"),
            ({"deals": None}, "table_too_long"),
        ):
            refused(anna.post(path, {"rules": allowed | change}), 422, code)
    anna.create(rules=allowed), anna.create(rules={"deals": 100})

    free = {"name": "Cup", "rounds": 1, "rules": QUICK | {"deals": 1}}
    paid = free | {"entry_fee": 10, "prizes": [100]}
    ok(anna.post("/v1/tournaments", free), 201)
    refused(anna.post("/v1/tournaments", paid), 403, "organisers_only")
    ok(site.operator.post("/v1/tournaments", paid), 201)
    run_zole("operator", "house", "--organisers", "logins", "--stakes", "any", site=site)
    refused(anna.post("/v1/tournaments", free), 403, "organisers_only")
    anna.create(rules=allowed | {"stake": 6})


@pytest.mark.parametrize(
    "flag", [{"rake": 1.234}, {"rake": float("nan")}, {"stakes": "1;2"}, {"organisers": "all"}]
)
def test_a_bad_flag_is_named(start_site, flag):
    with pytest.raises(StartupError, match=f"--{next(iter(flag))} must"):
        start_site(**flag)
