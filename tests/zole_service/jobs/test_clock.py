from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN
from zole_service.jobs import clock
from zole_service.jobs.queues import Queues
from zole_service.jobs.worker import make_worker


def finish_a_table(site, players):
    table = seat_everyone(site.operator, players, rules=QUICK, first_dealer=2, preset_deals=[EVEN])
    players[0].act(table, {"type": "bid", "contract": "zole"})
    players[0].act(table, {"type": "concede"})


def test_the_first_results_go_at_once_and_those_that_follow_share_jobs(site, monkeypatch):
    monkeypatch.setattr(clock, "_GATHER_SECONDS", 600)
    players, queues = site.players(), site.service.get(Queues)
    timer = site.service.get(clock.Clock)

    for _ in range(11):
        finish_a_table(site, players)
        timer.survey()
        timer.dispatch()
        assert queues.depths()["results"] == 1
    timer._gather_until = 0
    timer.dispatch()
    assert queues.depths()["results"] == 3

    worker = make_worker(site.service, ("results",))
    for job in queues.named["results"].job_ids:
        worker.job_class.fetch(job, worker.connection, worker.serializer).perform()
    assert list(site.service.schedule.ids_with("results")) == []
