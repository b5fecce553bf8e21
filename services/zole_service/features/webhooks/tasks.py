"""Posting a player's notices in order. What fails stays owed, and the clock brings it back."""

from dataclasses import dataclass

from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.followers import StreamPosition
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.notices.sending import Notices, feed_of
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.notices import GIVE_UP_AFTER_MS, Notice
from zole_service.features.webhooks.sending import deliver
from zole_service.features.webhooks.settings import WebhookSettings
from zole_service.http.callers import PlayerId
from zole_service.jobs.tasks import task
from zole_service.live.feeds import Feeds

# A table's own webhooks say these already.
_LEFT_TO_TABLES = ("your_turn", "table_started", "table_closed")


@dataclass(frozen=True)
class PushEnv(WebhooksEnv):
    feeds: Feeds
    notices: Notices


def pushes_notices(settings: WebhookSettings) -> bool:
    return bool(settings.webhook_url and settings.webhook_notices)


@task("webhooks", "player", enabled=pushes_notices)
def push(env: PushEnv, owed: ScheduledTask) -> None:
    if until := env.holds.paused_until():
        env.schedule.release([owed], until)
    elif not pushes_notices(env.settings) or _post_all(env, owed):
        env.schedule.caught_up(owed.id, owed.name, owed.seq, env.now())


def _post_all(env: PushEnv, owed: ScheduledTask) -> bool:
    player, position = PlayerId(owed.id), StreamPosition(env.redis, owed)
    with position.alone() as is_alone:
        if not is_alone:
            return False
        after = max(position.read(), env.now() - GIVE_UP_AFTER_MS)
        for seq, notice in env.feeds.bodies(feed_of(player), after):
            if notice["type"] not in _LEFT_TO_TABLES and env.notices.shown_to(player, [notice]):
                if env.holds.holds(seq) or not deliver(env, _webhook(player, seq, notice)):
                    return False
                position.save(seq, is_over=True)  # It may expire: nothing so old is posted.
        return True


def _webhook(player: PlayerId, seq: int, notice: Json) -> Notice:
    data = {"player": player, "seq": seq} | {k: v for k, v in notice.items() if k != "type"}
    body = {"type": notice["type"], "timestamp": format_instant(seq), "data": data}
    return Notice(f"msg_{player}_{seq}", body)
