"""Deciding each recorded command again, and comparing its events with the record's."""

from collections.abc import Callable

from zole import events as e
from zole.causes import command_behind
from zole.codec import TABLE_CODEC, EncodedEvent, encode_event
from zole.commands import SEEDS_PER_COMMAND, Command
from zole.deciding import carry_out
from zole.deciding.draft import Draft
from zole.errors import ZoleError
from zole.instants import format_instant
from zole.shuffle import Seed
from zole.state import Table
from zole.timing import timeout_due
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import UnsoundError

# Is given the events of each command that has passed, and the table after them.
Observer = Callable[[list[Link], Table], None]

# More than any command causes, apart from a creation's preset deals.
_LONGEST_COMMAND = 64
# These let a command be decided when the record lacks the commitment that it should end in.
_SPARE_SEEDS = (Seed("", ""),) * SEEDS_PER_COMMAND
_DRAWN_FROM_SEED = (e.DealerDrawn, e.PackCut, e.CardsDealt)
# Until something else follows these, they do not tell what was asked for.
_OPENINGS = (
    e.TableCreated,
    e.DealPreset,
    e.EntropyAdded,
    e.TurnTimedOut,
    e.SeatWentAway,
    e.SeatReturned,
    e.PlayerLooked,
)


class Judge:
    """Checks a history against the rules, by deciding each of its commands again.

    Holds one command at a time. It stops at the first event that rests on a withheld secret.
    """

    def __init__(self, observer: Observer | None = None) -> None:
        self.table: Table | None = None
        self.stopped_at: int | None = None
        self._observer = observer
        self._pending: list[Link] = []
        self._room = _LONGEST_COMMAND

    def add_link(self, link: Link) -> None:
        pending = self._pending
        if pending and (link.head.at != pending[0].head.at or link.by != pending[0].by):
            self._judge_pending()
        if self.stopped_at is not None:
            return
        pending.append(link)
        kind = type(link.event)
        if kind is e.TurnStarted or kind is e.TableClosed:
            self._judge_pending()
        elif kind is e.DealPreset:
            self._room += 1
        elif len(pending) > self._room:
            self._judge_command(may_be_cut=False)

    def finish(self) -> None:
        """The record ends here, perhaps in the middle of a command."""
        while self._pending:
            self._judge_command(may_be_cut=True)

    def _judge_pending(self) -> None:
        while self._pending:
            self._judge_command(may_be_cut=False)

    def _judge_command(self, *, may_be_cut: bool) -> None:
        links = self._pending
        events = [link.event for link in links]
        if (first := links[0]).withheld and isinstance(first.event, e.CardsBuried):
            self._stop(first.head.seq)
            return
        try:
            draft = self._decide(events)
            length = len(draft.events)
            if draft.events != events[:length] or _lacks_secrets(draft.table):
                self._compare(draft, may_be_cut)
        except UnsoundError:
            if not (may_be_cut and all(isinstance(event, _OPENINGS) for event in events)):
                links.clear()
                raise
            self._stop(links[0].head.seq)
        if links:
            self.table = draft.table
            if self._observer:
                self._observer(links[:length], draft.table)
            del links[:length]

    def _decide(self, events: list[e.Event]) -> Draft:
        first = self._pending[0]
        try:
            command = command_behind(events, first.by, first.head.at)
            action, by, at, seeds, entropy, _, _, chain = command
            spared = Command(action, by, at, seeds + _SPARE_SEEDS, entropy, None, None, chain)
            draft = carry_out(self.table, spared)
        except ZoleError as refusal:
            raise self._refused(refusal) from None
        except (LookupError, ValueError):
            # Values that the service's own parsing never lets through, such as an unknown card.
            raise UnsoundError(first.head.seq, "no valid command causes this event") from None
        if not draft.events:
            raise UnsoundError(first.head.seq, f"nothing called for {first.content.type} here")
        return draft

    def _refused(self, refusal: ZoleError) -> UnsoundError:
        first = self._pending[0]
        due = self.table and timeout_due(self.table)
        if refusal.code == "not_due" and first.by.kind == "timeout" and due:
            reason = f"the timeout came before the turn's deadline, {format_instant(due)}"
            return UnsoundError(first.head.seq, reason)
        preludes = (e.EntropyAdded, e.TurnTimedOut, e.SeatWentAway)
        move = next((link for link in self._pending if not isinstance(link.event, preludes)), first)
        reason = f"the rules refuse this {move.content.type} ({refusal.code}): {refusal.detail}"
        return UnsoundError(move.head.seq, reason.rstrip("."))

    def _compare(self, draft: Draft, may_be_cut: bool) -> None:
        links = self._pending
        # The command that ends one deal starts the next, and only that part may be in the dark.
        in_the_dark = _lacks_secrets(draft.table)
        for link, due in zip(links, draft.events, strict=False):
            rests_on_secret = in_the_dark and isinstance(due, _DRAWN_FROM_SEED)
            if type(link.event) is type(due) and (rests_on_secret or _hides_cards(link)):
                self._stop(link.head.seq)
                return
            if link.event != due:
                raise UnsoundError(link.head.seq, _difference(link.event, due))
        if len(links) >= len(draft.events):
            return
        if not may_be_cut:
            missing = encode_event(draft.events[len(links)]).type
            raise UnsoundError(links[-1].head.seq + 1, f"the rules call for {missing} here")
        links.clear()

    def _stop(self, seq: int) -> None:
        self.stopped_at = seq
        self._pending.clear()


def _lacks_secrets(table: Table) -> bool:
    deal = table.deal
    if deal is None:
        return False
    return not deal.seed.secret or (deal.phase != "cutting" and not deal.dealt.hands)


def _hides_cards(link: Link) -> bool:
    return link.withheld and not isinstance(link.event, e.SeedCommitted | e.DealPreset)


def _difference(recorded: e.Event, due: e.Event) -> str:
    source = (
        "the committed shuffle and the rules" if isinstance(due, _DRAWN_FROM_SEED) else "the rules"
    )
    return difference(TABLE_CODEC.encode(recorded), TABLE_CODEC.encode(due), source)


def difference(found: EncodedEvent, wanted: EncodedEvent, source: str) -> str:
    """In words, how a recorded event differs from the one that `source` gives."""
    if found.type != wanted.type:
        return f"the rules call for {wanted.type} here, not {found.type}"
    has, should = found.data | (found.secret or {}), wanted.data | (wanted.secret or {})
    name = next(name for name in should if has[name] != should[name])
    return f"{found.type} has {name} {has[name]!r:.200}, but {source} give {should[name]!r:.200}"
