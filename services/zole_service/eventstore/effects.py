"""All that an append changes besides the stream, worked out from the states before and after."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Generic, TypedDict

from zole_service.eventstore.aggregate import Aggregate, S
from zole_service.eventstore.envelope import Head
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.index import Listing
from zole_service.eventstore.rows import Rows
from zole_service.eventstore.schedule import ANNOUNCE_WITHIN_MS, Due, announcement, member
from zole_service.redis import layout


class Plan(TypedDict, total=False):
    """What effects.lua is to do. Numbers travel as text, which Lua does not round."""

    unlist: Sequence[str]  # Members of the index.
    list: Sequence[str]
    tag: Sequence[str]  # Members of the history's tags.
    row: tuple[str, str]  # An id, and its packed row.
    drop_row: str
    clear: Sequence[str]  # Members of the schedule.
    schedule: Sequence[tuple[str, str, str]]
    outbox: str
    if_subscribed: str  # The outbox gets the commit only if this player has subscribed.
    announce: str  # The `seq`, for watchers. The entry is sent with it.
    publish: dict[str, str]


class Effects(Generic[S]):
    """Plans the effects of changes to one kind of aggregate."""

    def __init__(self, aggregate: Aggregate[S, Any], followers: Followers, rows: Rows) -> None:
        self._aggregate, self._rows = aggregate, rows
        self._for_outbox = followers.all_types(aggregate.keys.kind)

    def of_change(
        self, id: str, before: S | None, after: S, head: Head, types: Collection[str] | None
    ) -> Plan:
        """`types` are those of the new events, or None for a whole history that is imported."""
        aggregate, now = self._aggregate, head.at
        due = aggregate.due_times(after)
        plan: Plan = {"announce": str(head.seq)}
        if due:
            plan["schedule"] = _scheduled(id, due)
        if row := self._rows.pack(id, after, head.seq):
            plan["row"] = id, row
        if before is not None and (ended := aggregate.due_times(before).keys() - due.keys()):
            plan["clear"] = [member(id, task) for task in ended]
        if before is None or aggregate.may_change_lists(before, after):
            listed = self.index_members(id, after)
            was_listed = set() if before is None else self.index_members(id, before)
            plan["list"], plan["unlist"] = sorted(listed - was_listed), sorted(was_listed - listed)
        followed = self._for_outbox if types is None else self._for_outbox.intersection(types)
        always = followed - aggregate.routine_types
        if followed and not always and (player := aggregate.awaited_player(after)):
            plan["if_subscribed"] = player
        if always or "if_subscribed" in plan:
            plan["outbox"] = " ".join([aggregate.keys.kind, id, str(head.seq), *(types or ())])
        soonest = min((each.at for each in due.values()), default=None)
        if soonest is not None and soonest < now + ANNOUNCE_WITHIN_MS:
            plan["publish"] = {layout.DUE_CHANNEL: announcement(id, soonest)}
        return plan

    def of_rebuild(self, id: str, state: S, seq: int, listed: Collection[str]) -> Plan:
        """`listed` is what the index has of it now."""
        members, due = self.index_members(id, state), self._aggregate.due_times(state)
        plan: Plan = {
            "unlist": sorted(set(listed) - members),
            "list": sorted(members),
            "clear": [member(id, task) for task in self._aggregate.tasks if task not in due],
            "schedule": _scheduled(id, due),
        }
        if row := self._rows.pack(id, state, seq):
            plan["row"] = id, row
        return plan

    def of_quarantine(self, id: str) -> Plan:
        return {
            "clear": [member(id, task) for task in self._aggregate.tasks],
            "drop_row": id,
            "announce": "0",
        }

    def index_members(self, id: str, state: S) -> set[str]:
        return {Listing(at, id).member(name) for name, at in self._aggregate.lists(state).items()}


def _scheduled(id: str, due: Mapping[str, Due]) -> list[tuple[str, str, str]]:
    return [(member(id, task), str(at), str(seq)) for task, (at, seq) in due.items()]
