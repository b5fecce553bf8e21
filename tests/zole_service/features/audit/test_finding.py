import pytest

from tests.support.clients import ok, refused
from tests.support.histories import parse, run_zole
from zole.instants import format_instant


def found(site, **search):
    """The ids, which the command line and the API must agree on, page by page."""
    flags = [part for name, value in search.items() for part in (f"--{name}", value)]
    listed = parse(run_zole("audit", "find", "--json", *flags, site=site).stdout)
    paged, cursor = [], {}
    while cursor is not None:
        page = ok(site.operator.get("/v1/operator/tables", limit=2, **search, **cursor))
        paged += page["tables"]
        cursor = page["next"] and {"after": page["next"]}
    assert paged == listed
    return [table["id"] for table in listed]


def test_tables_are_found_by_player_status_and_date_newest_first(site, play):
    anna, *others = site.players(4)
    closed = play([anna, *others[:2]], private=True)
    closed_at = format_instant(site.service.now())
    site.advance(86_400)
    waiting, next_day = anna.create(), format_instant(site.service.now())[:10]
    site.advance(86_400)
    playing = play(others, until=bool)

    assert found(site) == [playing, waiting, closed]
    assert found(site, player=anna.id) == [waiting, closed]
    assert found(site, player=anna.id, status="playing") == []
    assert found(site, player=others[0].id, status="playing") == [playing]
    assert found(site, status="closed") == [closed]
    assert found(site, since=next_day, until=next_day) == [waiting]
    assert found(site, since=closed_at, until=closed_at) == [closed]
    assert found(site, since=next_day) == [playing, waiting]
    assert found(site, until="1900-01-01") == found(site, since="9999-12-31") == []
    assert "Anna" in run_zole("audit", "find", "--limit", 2, site=site).stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("name", "value"),
    [("since", "01/02/2027"), ("until", "2027-01-05T18:00"), ("player", "Anna"), ("status", "x")],
)
def test_a_search_that_could_be_misread_is_refused(site, name, value):
    refused(site.operator.get("/v1/operator/tables", **{name: value}), 422, "invalid_request")
    result = run_zole("audit", "find", f"--{name}", value, site=site)
    assert (result.exit_code, value in result.stderr) == (2, True)
