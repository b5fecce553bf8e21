import pytest
import segno

from tests.support.clients import ok, refused

LINK = "http://192.168.1.20:8000/#tournament=abc&invite=def"


def test_a_code_holds_its_link_within_the_margin_that_cameras_need(site):
    rows = ok(site.nobody.post("/v1/qr-codes", {"link": LINK}))["rows"]
    assert [bytes(map(int, row[4:-4])) for row in rows[4:-4]] == list(segno.make_qr(LINK).matrix)
    assert set("".join(rows[:4] + rows[-4:])) == {"0"}


@pytest.mark.parametrize("link", ["", "x" * 301, "ā", "a b"])
def test_what_is_no_link_is_refused(site, link):
    refused(site.nobody.post("/v1/qr-codes", {"link": link}), 422, "invalid_request")
