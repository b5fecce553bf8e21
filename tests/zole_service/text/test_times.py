import pytest

from zole.instants import parse_instant
from zole_service.text.times import end_instant, first_instant, last_instant, time_zone

RIGA = time_zone("Europe/Riga")
READERS = first_instant, last_instant, end_instant


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2027-10-31T02:59:59.999", "2027-10-30T23:59:59.999Z"),
        ("2027-10-31 04:00", "2027-10-31T02:00Z"),
        ("2027-10-31T03:30+03:00", "2027-10-31T00:30Z"),
        ("2027-10-31T03:30:00 02:00", "2027-10-31T01:30Z"),
    ],
)
def test_a_time_is_the_same_instant_at_either_end_of_a_period(read, text, meant):
    assert read(text, RIGA) == parse_instant(meant)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("text", "fault"), [("2027-10-31T03:30", "comes twice"), ("2027-03-28T03:30", "does not exist")]
)
def test_a_local_time_that_the_clocks_repeat_or_skip_is_refused(read, text, fault):
    with pytest.raises(ValueError, match=f"{fault} in Europe/Riga") as refusal:
        read(text, RIGA)
    assert all(f"{text}:00+0{hours}:00" in str(refusal.value) for hours in (2, 3))


@pytest.mark.parametrize(
    ("zone", "day", "next_day", "hours"),
    [
        ("Europe/Riga", "2027-10-31", "2027-11-01", 25),
        ("Europe/Riga", "2027-03-28", "2027-03-29", 23),
        ("America/Sao_Paulo", "2018-02-17", "2018-02-18", 25),  # These two change at midnight.
        ("America/Sao_Paulo", "2018-11-04", "2018-11-05", 23),
    ],
)
def test_a_day_ends_where_the_next_begins(zone, day, next_day, hours):
    place = time_zone(zone)
    assert last_instant(day, place) + 1 == end_instant(day, place) == first_instant(next_day, place)
    assert end_instant(day, place) - first_instant(day, place) == hours * 3_600_000
