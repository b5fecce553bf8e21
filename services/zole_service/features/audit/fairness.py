"""Each deal's secrets: whether they were opened when it ended, and who had a say in its shuffle."""

from zole import events as e
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import Caveat, UnsoundError

_MOST_DEALS_NAMED = 10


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
            case e.DealStarted():
                self._started += 1
                if not self._stirred:
                    self._unstirred.add(self._started)
            case e.DealFinished():
                self.deals_finished += 1
                self._require_open(self._started, f"deal {self._started} is over")
            case e.DealVoided():
                self._voided.add(self._started)
                self._require_open(self._started, f"deal {self._started} is over")
            case e.TableClosed():
                self._require_open(max(self._withheld, default=0), "the table is closed")

    def caveats(self) -> list[Caveat]:
        caveats, created = [], self._created
        if created and created.origin == "sample":
            caveats.append(Caveat("sample", "It is a sample, and counts toward no balance."))
        if created and created.preset_deals:
            caveats.append(Caveat("preset", "An operator chose its cards: nothing was shuffled."))
        elif self._unstirred.count:
            detail = (
                f"No player's entropy had the last word in {self._unstirred}. The cards follow "
                "from the committed seed, but the service alone chose that seed."
            )
            caveats.append(Caveat("no_player_entropy", detail))
        if self._voided.count:
            detail = f"The cards of {self._voided} were thrown in, and nothing was paid for them."
            caveats.append(Caveat("voided_deals", detail))
        return caveats

    def _require_open(self, last_deal: int, why: str) -> None:
        if due := [seq for deal, seq in self._withheld.items() if deal <= last_deal]:
            raise UnsoundError(min(due), f"its sealed part is withheld, although {why}")
