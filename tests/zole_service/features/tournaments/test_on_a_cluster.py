from tests.support.histories import run_zole
from tests.support.tournaments import Club
from tests.zole_service.features.results.test_on_a_cluster import redis_url  # noqa: F401


def test_a_tournament_its_tables_and_its_wallets_work_across_slots(start_site):
    site = start_site(rate_limits=True)
    club = Club(site, 9, entry_fee=10, prizes=[80]).start()
    for _ in range(2):
        club.play_round()
        club.wait()
    assert (club.view()["status"], club.view()["standings"][0]["prize"]) == ("finished", 72)
    assert run_zole("rebuild", site=site).exit_code == 0
    assert run_zole("audit", "verify", site=site).exit_code == 0
