import pytest
import redis
from prometheus_client import CollectorRegistry, Counter, Gauge
from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import QUICK, Caller, refused, seat_everyone
from tests.support.deals import EVEN
from zole_service.jobs.queues import Queues
from zole_service.monitoring.samples import Uploader
from zole_service.redis import heartbeat_keys


def scrape(site):
    answer = site.operator.get("/metrics")
    assert answer.status_code == 200, answer.text
    return {
        " ".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(answer.text)
        for sample in family.samples
    }


class Process:
    def __init__(self, site, name):
        registry = CollectorRegistry()
        self.moves = Counter("zole_moves", "", ["by"], registry=registry).labels("player")
        self.streams = Gauge("zole_open_streams", "", registry=registry)
        self.upload = Uploader(site.service.totals, site.service.now, name, registry).upload


@pytest.fixture
def upload(site):
    """Uploads what this process has counted since the test began."""
    uploader = Uploader(site.service.totals, site.service.now, "tests")
    uploader.upload()
    site.service.redis.delete(heartbeat_keys.TOTALS)
    return uploader.upload


def test_counts_add_up_across_processes_and_outlive_them_but_gauges_do_not(site):
    one, two = Process(site, "one"), Process(site, "two")
    for process, count in ((one, 2), (two, 3), (one, 4)):
        process.moves.inc(count)
        process.streams.inc(count)
        process.upload()
    assert scrape(site)["zole_open_streams"] == 9

    site.advance(11)
    two.upload()
    metrics = scrape(site)
    assert (metrics["zole_moves_total player"], metrics["zole_open_streams"]) == (9, 3)


def test_an_upload_whose_answer_was_lost_counts_once(site, monkeypatch):
    process, add = Process(site, "one"), site.service.totals.add

    def lose_the_answer(*batch):
        add(*batch)
        raise redis.TimeoutError

    process.moves.inc(5)
    with monkeypatch.context() as patch:
        patch.setattr(site.service.totals, "add", lose_the_answer)
        with pytest.raises(redis.TimeoutError):
            process.upload()
    process.moves.inc(1)
    process.upload()
    assert scrape(site)["zole_moves_total player"] == 6


def test_moves_latency_lateness_queues_and_lag_are_measured(site, upload):
    players, rules = site.players(), QUICK | {"turn_seconds": 60}
    table = seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN], rules=rules)
    site.advance(60.2)
    site.run_due()
    players[1].act(table, {"type": "bid", "contract": "zole"})
    players[1].act(table, {"type": "concede"})
    site.operator.create(bots=["easy"] * 3, rules=QUICK | {"deals": 1})
    site.service.get(Queues).enqueue(site.lease_due())
    site.advance(0.5)
    upload()

    metrics = scrape(site)
    assert (metrics["zole_moves_total player"], metrics["zole_moves_total timeout"]) == (2, 1)
    assert metrics["zole_requests_total send_action 200"] == 2
    assert metrics["zole_request_seconds_count send_action"] == 2
    assert metrics["zole_timeout_lateness_seconds_sum"] == pytest.approx(0.2)
    assert metrics["zole_queue_depth bots"] == 1
    assert metrics["zole_follower_commits_total results"] == 1


def test_nothing_that_a_caller_writes_becomes_a_label(site, upload):
    for number in range(5):
        site.nobody.get(f"/nowhere/{number}")
        site.nobody.request(f"METHOD{number}", "/healthz")
        site.nobody.get(f"/v1/tables/{number:020}")
    upload()
    series = {n: v for n, v in scrape(site).items() if n.startswith("zole_requests_total")}
    assert [count for count in series.values() if count] == [5, 5, 5]
    assert not [name for name in series if "nowhere" in name or "METHOD" in name or "000" in name]


def test_metrics_are_for_operators_and_for_a_token_that_opens_nothing_else(start_site):
    site = start_site(metrics_token="only-for-prometheus")
    scraper = Caller(site.http, "only-for-prometheus")

    assert scraper.get("/metrics").status_code == 200
    refused(scraper.get("/v1/operator/log"), 401, "invalid_token")
    refused(site.nobody.get("/metrics"), 401, "missing_token")
    refused(Caller(site.http, "only-for").get("/metrics"), 401, "invalid_token")
    refused(site.player().get("/metrics"), 403, "operators_only")


def test_metrics_are_no_way_around_the_limit_on_guessing_the_operators_token(start_site):
    site = start_site(rate_limits=True, bad_tokens_per_minute=2)
    guesser = Caller(site.http, "guess")
    assert [guesser.get("/metrics").status_code for _ in range(3)] == [401, 401, 429]
    refused(site.operator.get("/metrics"), 429, "rate_limited")


def test_the_counters_that_alerts_use_are_there_before_their_first_count(site):
    metrics = scrape(site)
    for sample in (
        *("zole_requests_total send_action 500", "zole_requests_total send_action 503"),
        *("zole_jobs_total failed timeout", "zole_webhooks_total given_up"),
    ):
        assert metrics[sample] == 0
