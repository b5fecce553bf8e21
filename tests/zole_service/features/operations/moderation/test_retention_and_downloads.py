import json

import pytest

from tests.support.clients import ok, refused
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.operations.moderation.test_moderation import UPHELD, listed, report
from tests.zole_service.features.results.club import delete
from zole.instants import parse_instant
from zole_service.rebuilding import rebuild

DAY = 86_400


@pytest.mark.parametrize("schedule_is_lost", [False, True])
def test_a_report_is_deleted_180_days_after_it_is_closed(site, schedule_is_lost):
    anna, janis = site.players(2)
    closed, still_open = (ok(report(anna, janis), 201)["id"] for _ in range(2))
    site.advance(DAY)
    answer = ok(site.operator.post(f"/v1/operator/reports/{closed}/close", UPHELD))
    assert parse_instant(answer["expires_at"]) == site.time.now + 180 * DAY * 1000
    if schedule_is_lost:
        delete(site, "*:due")
        rebuild(site.service, lambda *_: None)
    site.advance(180 * DAY - 1)
    site.run_due()
    assert len(listed(site)) == 2
    site.advance(1)
    site.run_due()
    assert [(each["id"], each["expires_at"]) for each in listed(site)] == [(still_open, None)]
    refused(site.operator.get(f"/v1/operator/reports/{closed}"), 404, "report_not_found")
    assert closed not in str(site.service.redis.zrange("zole:{reports}:index", 0, -1))
    assert not site.service.schedule.is_pending(closed, "expire_report")


def test_support_downloads_what_the_player_would_and_it_is_logged(site):
    anna, janis = site.players(2)
    report(anna, janis)
    own, path = ok(anna.get("/v1/players/me/export")), f"/v1/operator/players/{anna.id}/export"
    assert ok(site.operator.get(path)) == own
    printed = json.loads(run(site.settings, "moderate", "export", anna.id).output)
    assert printed | {"exported_at": own["exported_at"]} == own
    logged = [entry.action for entry in site.service.log.entries(player=anna.id)]
    assert logged == ["look_at_player_data"] * 2
    anna.delete("/v1/players/me")
    refused(site.operator.get(path), 404, "player_not_found")
