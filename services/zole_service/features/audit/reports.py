"""What verification finds."""

from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from zole.codec import Json
from zole_service.lifecycle import Disagreement

Verdict: TypeAlias = Literal["proved", "unproved", "unsound"]
CaveatCode: TypeAlias = Literal[
    "no_close",
    "untrusted_key",
    "chain_only",
    "unchecked_receipt",
    "no_player_entropy",
    "loose_entropy",
    "missed_reveals",
    "cut_by_hand",
    "voided_deals",
    "preset",
    "sample",
    "unproved_tables",
    "written_off",
    "intervention",
    "reported_results",
    "corrected_result",
]
_LEAVE_UNPROVED: tuple[CaveatCode, ...] = (
    "no_close",
    "untrusted_key",
    "chain_only",
    "unproved_tables",
)


class UnreadableError(ValueError):
    """Input that is no export, key or receipt. It says nothing about any history."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason if line is None else f"line {line}: {reason}")
        self.line = line


class UnsoundError(Exception):
    """The first event that cannot be as it is recorded."""

    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(f"seq {seq}: {reason}")
        self.seq, self.reason = seq, reason


class Fault(NamedTuple):
    seq: int
    reason: str


class Caveat(NamedTuple):
    """Something that could not be vouched for."""

    code: CaveatCode
    detail: str


LOT = 0  # In place of a deal's number, for a tournament's lot.


class Shuffles(NamedTuple):
    """Who had a say in each of a run of deals. Players are given by id, in seat order."""

    first_deal: int
    last_deal: int
    rests_on: tuple[str, ...]  # Those who revealed. One honest value among them is enough.
    missed: tuple[str, ...]
    loose_entropy: bool
    cut_by_seat: int | None = None  # If it was cut by hand.

    def __str__(self) -> str:
        first, last = self.first_deal, self.last_deal
        deals = f"Deal {first} rests" if first == last else f"Deals {first} to {last} rest"
        if first == LOT:
            deals = "The lot rests"
        word = f"the word of {', '.join(self.rests_on)}" if self.rests_on else "no player's word"
        missed = f" Missed reveals: {', '.join(self.missed)}." if self.missed else ""
        cut = "" if self.cut_by_seat is None else f" Seat {self.cut_by_seat} cut by hand."
        return f"{deals} on {word}.{missed}{cut}"


class Report(NamedTuple):
    """One table's result. `signed_through` is the last event that a trusted key answers for.

    A report of another `kind` is on a history that spans tables, and has that one's id as `table`.
    """

    table: str
    events: int = 0
    deals: int = 0
    head: str | None = None
    closed: bool = False
    signed_through: int = 0
    chain_only_from: int | None = None
    fault: Fault | None = None
    caveats: tuple[Caveat, ...] = ()
    kind: str = "table"
    shuffles: tuple[Shuffles, ...] = ()

    @property
    def verdict(self) -> Verdict:
        if self.fault is not None:
            return "unsound"
        return "unproved" if self.doubts else "proved"

    @property
    def doubts(self) -> list[Caveat]:
        """The caveats that keep a consistent history from being proved."""
        return [caveat for caveat in self.caveats if caveat.code in _LEAVE_UNPROVED]

    def as_json(self) -> Json:
        return (
            {self.kind: self.table, "verdict": self.verdict}
            | {
                name: value
                for name, value in self._asdict().items()
                if name not in ("table", "kind")
            }
            | {
                "fault": self.fault and self.fault._asdict(),
                "caveats": [caveat._asdict() for caveat in self.caveats],
                "shuffles": [
                    run._asdict() | {"rests_on": list(run.rests_on), "missed": list(run.missed)}
                    for run in self.shuffles
                ],
            }
        )


class Registered(NamedTuple):
    """What a proof from the register shows, at a checkpoint of `size`, unless it has a `doubt`."""

    claim: str
    size: int
    doubt: str | None = None

    def as_json(self) -> Json:
        return {"register": {"verdict": "unproved" if self.doubt else "proved", **self._asdict()}}


@dataclass
class Summary:
    """What a run comes to. In the store, a table that is only unfinished is `in_play`."""

    of_store: bool = False
    events: int = 0
    proved: int = 0
    in_play: int = 0
    unproved: int = 0
    unsound: int = 0
    disagreements: int = 0
    spanning: list[Verdict] = field(default_factory=list)  # On the histories that are not tables.
    registered: list[Registered] = field(default_factory=list)

    def count(self, found: Report | Registered | Disagreement) -> None:
        if isinstance(found, Registered):
            self.registered.append(found)
            return
        if isinstance(found, Disagreement):
            self.disagreements += 1
            return
        self.events += found.events
        if found.kind != "table":
            self.spanning.append(found.verdict)
            return
        # The store's MACs vouch for an unsigned tail, which nothing in a file can.
        unfinished = self.of_store and [doubt.code for doubt in found.doubts] == ["no_close"]
        tally = "in_play" if unfinished else found.verdict
        setattr(self, tally, getattr(self, tally) + 1)

    @property
    def tables(self) -> int:
        return self.proved + self.in_play + self.unproved + self.unsound

    @property
    def verdict(self) -> Verdict:
        if self.unsound or self.disagreements or "unsound" in self.spanning:
            return "unsound"
        if any(each.doubt for each in self.registered):
            return "unproved"
        return "unproved" if self.unproved or "unproved" in self.spanning else "proved"

    def as_json(self) -> Json:
        counts = {
            name: count
            for name, count in asdict(self).items()
            if name not in ("of_store", "spanning", "registered")
        }
        return {"summary": {"verdict": self.verdict, "tables": self.tables, **counts}}
