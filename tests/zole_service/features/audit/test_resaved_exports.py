"""An export that a JSON tool has saved again is still proved, and a forged one still is not."""

import json
import re
from datetime import datetime, timedelta, timezone

import pytest

from tests.support.histories import as_bytes, report

TIME = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z")


def without_trailing_zeros(raw):
    return TIME.sub(lambda time: re.sub(rb"\.?0*Z", b"Z", time[0]), raw)


def in_riga(raw):
    riga = timezone(timedelta(hours=2))
    return TIME.sub(
        lambda t: datetime.fromisoformat(t[0].decode()).astimezone(riga).isoformat().encode(), raw
    )


def with_floats(raw):
    return "\n".join(
        json.dumps(json.loads(line, parse_int=float)) for line in raw.splitlines()
    ).encode()


@pytest.mark.parametrize("resave", [without_trailing_zeros, in_riga, with_floats])
def test_it_gets_the_verdict_of_the_file_as_it_was_written(closed, resave):
    raw = as_bytes(closed)
    forged = raw.replace(b'"stake":0', b'"stake":1')

    assert resave(raw) != raw
    assert report(resave(raw)) == report(raw)
    assert report(raw).verdict == "proved"
    assert report(resave(forged)).fault.seq == 1
