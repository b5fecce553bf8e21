"""An export that a JSON tool has saved again is still proved, and a forged one still is not."""

import pytest

from tests.support.histories import as_bytes, report
from tests.support.resaving import RESAVINGS


@pytest.mark.parametrize("resave", RESAVINGS)
def test_it_gets_the_verdict_of_the_file_as_it_was_written(closed, resave):
    raw = as_bytes(closed)
    forged = raw.replace(b'"stake":0', b'"stake":1')

    assert resave(raw) != raw
    assert report(resave(raw)) == report(raw)
    assert report(raw).verdict == "proved"
    assert report(resave(forged)).fault.seq == 1
