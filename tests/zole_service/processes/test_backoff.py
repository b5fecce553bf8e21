from zole_service.processes.backoff import Backoff


def test_the_first_restart_is_at_once_and_later_ones_slow_down_to_a_limit():
    backoff = Backoff()
    assert [backoff.after_death(0.1) for _ in range(8)] == [0, 0.25, 0.5, 1, 2, 5, 5, 5]


def test_a_steady_life_forgives_earlier_deaths():
    backoff = Backoff()
    assert [backoff.after_death(lived) for lived in (1, 1, 1, 60, 1)] == [0, 0.25, 0.5, 0, 0.25]
