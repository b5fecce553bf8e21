import pytest

from zole_service.http.limiter import Limit, Limiter
from zole_service.problems import ProblemError


def limiter_of(site):
    return Limiter(
        site.service.redis, site.service.keyring, site.service.now, lambda: site.time.now / 1000
    )


def admitted(limiter, limit, attempts=1, subject="anna"):
    count = 0
    for _ in range(attempts):
        try:
            limiter.spend(limit, subject)
            count += 1
        except ProblemError:
            pass
    return count


@pytest.mark.parametrize("size", [1, 7, 200, 6_000, 30_000])
def test_processes_together_admit_exactly_the_limit(site, start_site, size):
    limit, limiters = Limit("requests", size, 60), [limiter_of(site), limiter_of(start_site())]
    assert sum(admitted(each, limit) for _ in range(size) for each in limiters) == size
    assert admitted(limiters[0], limit, subject="janis") == 1


def test_waiting_as_long_as_retry_after_says_is_enough_and_needed(site):
    limit, limiter = Limit("guests", 200, 3600), limiter_of(site)
    admitted(limiter, limit, 200)
    with pytest.raises(ProblemError) as refusal:
        limiter.spend(limit, "anna")
    assert refusal.value.headers == {"Retry-After": "18"}
    site.advance(17)
    assert admitted(limiter, limit) == 0
    site.advance(1)
    assert admitted(limiter, limit, 5) == 1
    site.advance(10 * 3600)
    assert admitted(limiter, limit, 500) == 200


@pytest.mark.real_redis
def test_one_request_in_sixty_asks_redis_and_a_flood_does_not(site, redis_server):
    limiter = limiter_of(site)
    admitted(limiter, Limit("warming up", 1, 60))
    redis_server.client.config_resetstat()
    assert admitted(limiter, Limit("requests", 6_000, 60), 20_000) == 6_000
    assert redis_server.client.info("commandstats")["cmdstat_evalsha"]["calls"] == 100 + 1


def test_buckets_expire_and_name_nobody(site):
    admitted(limiter_of(site), Limit("requests", 1, 60), subject="203.0.113.7")
    (key,) = site.service.redis.keys("zole:rate:*")
    assert b"203.0" not in key
    assert 0 < site.service.redis.pttl(key) <= 60_000
