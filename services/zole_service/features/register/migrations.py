"""Bringing the register of format 2 up to date. Format 1 had none."""

from contextlib import suppress

from zole_service.features.register import keys
from zole_service.features.register.entries import OPERATOR_LOG
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources
from zole_service.parts import Parts
from zole_service.problems import ProblemError
from zole_service.redis.protocol import Client
from zole_service.store_format import MIGRATION


@MIGRATION
def rename_operator_logs_mark(client: Client) -> None:
    """The log had no id then. Without its mark, every act would be entered again."""
    earlier = keys.mark_field(OPERATOR_LOG._replace(id=""))
    if mark := client.hget(keys.MARKS, earlier):
        client.hsetnx(keys.MARKS, keys.mark_field(OPERATOR_LOG), mark)
        client.hdel(keys.MARKS, earlier)


@MIGRATION
def start_log_after_old_break(register: Register) -> None:
    """A register that is damaged does so when it is next asked for a checkpoint."""
    with suppress(ProblemError):
        if register.store.load().head.breaks:
            register.head_to_sign()


@MIGRATION
def schedule_backfill(parts: Parts) -> None:
    """The job does nothing where nothing is missing. A new store needs none."""
    if any(True for drafter in parts.get(Sources).all.values() for _ in drafter.ids()):
        parts.get(Register).schedule_backfill()
