"""Reading a player's notices from the service in process."""

from tests.support.clients import ok
from tests.support.service import catch_up

NOTICES = "/v1/players/me/notices"


def notices_of(site, player, type=None, after=0):
    catch_up(site.service)
    notices = ok(player.get(NOTICES, after=after))["notices"]
    return [notice for notice in notices if type in (None, notice["type"])]
