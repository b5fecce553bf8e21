"""A duty is leased until an append clears it, for longer each time."""

PASS = {"type": "bid", "contract": "pass"}


def seconds_until_due(site):
    (at,) = site.service.schedule.earliest().values()
    return (at - site.service.now()) / 1000


def test_a_due_duty_is_leased_once_and_then_backs_off_up_to_a_minute(site, table):
    waits = []
    for attempt in range(1, 9):
        site.advance(seconds_until_due(site) - 0.001)
        assert site.lease_due() == []
        site.advance(0.001)
        assert site.lease_due() == [(table, "timeout", 1, attempt)]
        assert site.lease_due() == []
        waits.append(seconds_until_due(site))

    assert waits == [2, 4, 8, 16, 32, 60, 60, 60]
    assert site.service.schedule.lags(site.service.now()) == {"timeout": sum(waits[:-1]) * 1000}


def test_a_released_duty_is_due_again_with_no_backoff(site, table):
    site.advance(60)
    site.service.schedule.release(site.lease_due(), site.service.now())
    assert site.lease_due() == [(table, "timeout", 1, 1)]


def test_a_late_release_leaves_the_next_turns_time_alone(site, players, table):
    site.advance(60)
    leased = site.lease_due()
    players[0].act(table, PASS)
    site.service.schedule.release(leased, site.service.now())

    assert seconds_until_due(site) == 60
    site.advance(60)
    assert site.lease_due() == [(table, "timeout", 2, 1)]


def test_a_woken_task_stays_due_until_it_has_caught_up(site):
    schedule, now, id = site.service.schedule, site.service.now(), "ab" * 10
    for seq in (7, 5):
        schedule.wake("webhook", {id: seq}, now)
    (task,) = site.lease_due()

    schedule.caught_up(id, "webhook", 6, now)
    assert site.lease_due() == [task]
    schedule.caught_up(id, "webhook", 7, now)
    assert schedule.earliest() == {}
