"""Each deal's secrets: whether they were opened when it ended, and who had a say in its shuffle."""

from zole import events as e
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import Caveat, CaveatCode, Shuffles, UnsoundError

_MOST_DEALS_NAMED = 10
_CHOICES: dict[CaveatCode, str] = {
    "no_player_entropy": "No player's entropy had the last word in {}. The cards follow from the "
    "committed seed, but the service alone chose that seed.",
    "loose_entropy": "Only loose entropy went into {}. Whoever sent it last could have chosen the "
    "cards, if they knew the seed.",
    "missed_reveals": "A reveal was missed in {}. For whoever knew the seed, each miss was a "
    "choice between two deals.",
    "cut_by_hand": "The pack was cut by hand in {}. For whoever knew the seed, each cut was a "
    "choice among 25 deals.",
}


class _Deals:
    """A count, and the first few numbers."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[int] = []

    def add(self, number: int) -> None:
        self.count += 1
        if self.count <= _MOST_DEALS_NAMED:
            self._first.append(number)

    def __str__(self) -> str:
        more = self.count - len(self._first)
        numbers = ", ".join(map(str, self._first)) + (f" and {more} more" if more else "")
        return f"deal {numbers}" if self.count == 1 else f"deals {numbers}"


class Fairness:
    """Checks that each deal's secrets were opened, and notes what limits the proof."""

    def __init__(self) -> None:
        self.deals_finished = 0
        self._created: e.TableCreated | None = None
        self._started = 0
        self._withheld: dict[int, int] = {}  # The first such event of each deal.
        self._stirred = False
        self._unstirred, self._voided = _Deals(), _Deals()
        self._loose, self._missed, self._cut = _Deals(), _Deals(), _Deals()
        self._players: dict[int, str] = {}
        self._revealed: dict[int, bool] = {}  # By seat, for the next deal. False for a miss.
        self._runs: list[Shuffles] = []

    def note(self, link: Link) -> None:
        event = link.event
        if link.withheld:
            ahead = isinstance(event, e.SeedCommitted | e.DealPreset)
            self._withheld.setdefault(link.content.data["deal"] if ahead else 0, link.head.seq)
        match event:
            case e.TableCreated():
                self._created = event
            case e.SeedCommitted():
                self._stirred = False
            case e.EntropyAdded():
                # Whoever adds entropy last, knowing the seed, can choose the deal.
                self._stirred = link.by.kind == "player"
            case e.PlayerSeated():
                self._players[event.seat] = event.player
            case e.ValueRevealed() | e.RevealMissed():
                self._revealed[event.seat] = isinstance(event, e.ValueRevealed)
            case e.ChainsEnded():
                self._revealed = {}
            case e.DealStarted():
                self._started += 1
                self._note_shuffle(self._started)
            case e.PackCut() if (
                self._runs and self._created and self._created.rules.cut == "manual"
            ):
                self._cut.add(self._started)
                self._runs[-1] = self._runs[-1]._replace(cut_by_seat=event.seat)
            case e.DealFinished():
                self.deals_finished += 1
                self._require_open(self._started, f"deal {self._started} is over")
            case e.DealVoided():
                self._voided.add(self._started)
                self._require_open(self._started, f"deal {self._started} is over")
            case e.TableClosed():
                self._require_open(max(self._withheld, default=0), "the table is closed")

    def _note_shuffle(self, deal: int) -> None:
        seats, self._revealed = sorted(self._revealed.items()), {}
        rests_on = tuple(self._players.get(seat, "") for seat, came in seats if came)
        missed = tuple(self._players.get(seat, "") for seat, came in seats if not came)
        is_loose = self._stirred and not seats
        if is_loose:
            self._loose.add(deal)
        elif not rests_on:
            self._unstirred.add(deal)
        if missed:
            self._missed.add(deal)
        self._join_last_runs()
        self._runs.append(Shuffles(deal, deal, rests_on, missed, is_loose))

    def _join_last_runs(self) -> None:
        """Deals that are alike share one record, so that a long table's report stays short."""
        match self._runs[-2:]:
            case [earlier, last] if earlier[2:] == last[2:]:
                self._runs[-2:] = [earlier._replace(last_deal=last.last_deal)]

    def shuffles(self) -> tuple[Shuffles, ...]:
        self._join_last_runs()
        return () if self._created and self._created.preset_deals else tuple(self._runs)

    def caveats(self) -> list[Caveat]:
        caveats, created = [], self._created
        if created and created.origin == "sample":
            caveats.append(Caveat("sample", "It is a sample, and counts toward no balance."))
        if created and created.preset_deals:
            caveats.append(Caveat("preset", "An operator chose its cards: nothing was shuffled."))
        else:
            found = (self._unstirred, self._loose, self._missed, self._cut)
            for deals, (code, detail) in zip(found, _CHOICES.items(), strict=True):
                if deals.count:
                    caveats.append(Caveat(code, detail.format(deals)))
        if self._voided.count:
            detail = f"The cards of {self._voided} were thrown in, and nothing was paid for them."
            caveats.append(Caveat("voided_deals", detail))
        return caveats

    def _require_open(self, last_deal: int, why: str) -> None:
        if due := [seq for deal, seq in self._withheld.items() if deal <= last_deal]:
            raise UnsoundError(min(due), f"its sealed part is withheld, although {why}")
