"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.chat.store import Messages
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.moderation.store import Reports
from zole_service.redis.now import Now


@dataclass(frozen=True)
class ModerationEnv(InterventionsEnv):
    reports: Reports
    messages: Messages
    now: Now
