import pytest

from zole_bots.intervals import Mean


@pytest.mark.parametrize(
    ("count", "t"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (1001, 1.962)]
)
def test_the_interval_follows_students_table(count, t):
    mean = Mean.of(range(count))
    standard_error = ((count + 1) / 12) ** 0.5
    assert mean.margin() == pytest.approx(t * standard_error, rel=0.01)


def test_one_value_has_no_interval():
    assert Mean.of([3]).margin() is None
