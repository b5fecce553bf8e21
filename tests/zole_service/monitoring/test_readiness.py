import pytest

from tests.support.clients import ok, refused
from zole_service.redis import heartbeat_keys

NEEDED = ["clock", "timeouts", "bots"]


def test_readiness_names_what_is_missing_and_does_not_wait_for_the_search_worker(site):
    site.service.heartbeats.report_alive("one", ["timeouts"])
    detail = refused(site.nobody.get("/readyz"), 503, "not_ready")["detail"]
    assert detail == "The service lacks a clock and a worker for bots."

    site.service.heartbeats.report_alive("two", NEEDED)
    ok(site.nobody.get("/readyz"))


def test_a_process_that_has_gone_quiet_or_said_goodbye_does_not_count(site):
    for process in ("one", "two"):
        site.service.heartbeats.report_alive(process, NEEDED)
    site.service.heartbeats.report_gone("one", NEEDED)
    ok(site.nobody.get("/readyz"))

    site.service.redis.zincrby(heartbeat_keys.ALIVE, -5_001, "clock two")
    refused(site.nobody.get("/readyz"), 503, "not_ready")


@pytest.mark.real_redis
def test_a_redis_that_answers_but_takes_no_writes_is_not_ready(site):
    site.service.heartbeats.report_alive("one", NEEDED)
    site.service.redis.config_set("min-replicas-to-write", 1)
    try:
        refused(site.nobody.get("/readyz"), 503, "store_unavailable")
        ok(site.nobody.get("/healthz"))
    finally:
        site.service.redis.config_set("min-replicas-to-write", 0)


def test_a_queue_that_is_down_is_not_ready_but_leaves_the_metrics(start_site, tmp_path):
    site = start_site(queue_url=f"unix://{tmp_path}/no-redis")
    site.service.heartbeats.report_alive("one", NEEDED)
    refused(site.nobody.get("/readyz"), 503, "store_unavailable")
    assert 'zole_processes{role="clock"} 1' in site.operator.get("/metrics").text
