"""Flows: the net chips that play moved between two players in a period, and which look dumped.

The register gives the period's results. Only the last commit of each deal is read from its table,
and whole deals only for the flows that are shown.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from zole import events as e
from zole.codec import Json
from zole.instants import Instant
from zole_bots.dumping import DumpingCheck, Finding, payments_between_seats
from zole_service.eventstore.errors import UNREADABLE, DamagedHistoryError
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.register.register import Register
from zole_service.features.tables.repository import Tables
from zole_service.http.callers import PlayerId
from zole_service.http.paging import page_of
from zole_service.work import count_work

CAVEAT = "A finding is a reason to look at the deals, and not proof."
TABLES_SHOWN = 50
# A staked table closes within five deals of someone's leaving, and this many events hold them.
_EVENTS_LOOKED_BACK = 1_024
_DEALS_A_READ = 256
_ENDINGS = ("conceded", "left", "timed_out")
_OF_ENDINGS = frozenset(
    ("deal_started", "deal_conceded", "deal_finished", "player_left", "turn_timed_out",
     "seat_went_away", "seat_returned")
)  # fmt: skip


@dataclass(frozen=True)
class FlowsEnv:
    register: Register
    tables: Tables
    players: Players
    lookup: PlayerLookup


@dataclass
class _Table:
    """A staked table's results in the period."""

    tables: Tables
    id: str
    players: list[str]
    deals: list[int] = field(default_factory=list)  # The `seq` of each one's last event.
    paid: Counter[tuple[str, str]] = field(default_factory=Counter)  # By payer and payee.

    def net(self, payer: str, payee: str) -> int:
        return self.paid[payer, payee] - self.paid[payee, payer]

    def feed(self, check: DumpingCheck) -> None:
        for start in range(0, len(self.deals), _DEALS_A_READ):
            seqs = self.deals[start : start + _DEALS_A_READ]
            # A concession is the event before the deal's last, so both are asked for.
            wanted = [number for seq in seqs for number in (seq - 1, seq)]
            commits = self.tables.streams.commits_with(self.id, wanted)
            for seq, before, last in zip(seqs, commits[::2], commits[1::2], strict=True):
                if not (before and last and isinstance(deal := last.event(seq), e.DealFinished)):
                    raise DamagedHistoryError("table", self.id, seq, "no deal ends here")
                conceded = isinstance(before.event(seq - 1), e.DealConceded)
                check.add(deal, self.players, conceded=conceded)

    @cached_property
    def endings(self) -> list[dict[str, set[str]]]:
        """For each deal, the players who conceded it, had left, or let the clock play for them."""
        found: list[dict[str, set[str]]] = []
        deal: dict[str, set[str]] = {name: set() for name in _ENDINGS}
        away, wanted = set[str](), set(self.deals)
        after = max(0, min(wanted, default=0) - _EVENTS_LOOKED_BACK)
        with suppress(*UNREADABLE):
            for commit in self.tables.streams.commits(self.id, max(wanted, default=0), after):
                for seq, event in commit.events(_OF_ENDINGS):
                    match event:
                        case e.DealStarted():
                            deal = {
                                "conceded": set(),
                                "left": {*deal["left"]},
                                "timed_out": {*away},
                            }
                        case e.DealConceded(seat):
                            deal["conceded"].add(self.players[seat])
                        case e.PlayerLeft(seat):
                            deal["left"].add(self.players[seat])
                            away.discard(self.players[seat])
                        case e.TurnTimedOut(seat=seat):
                            deal["timed_out"].add(self.players[seat])
                        case e.SeatWentAway(seat):
                            away.add(self.players[seat])
                        case e.SeatReturned(seat):
                            away.discard(self.players[seat])
                        case e.DealFinished() if seq in wanted:
                            found.append({name: {*who} for name, who in deal.items()})
        return found


@dataclass
class _Flow:
    payer: str
    payee: str
    chips: int
    tables: list[_Table]
    findings: Sequence[Finding]


def flows_page(
    env: FlowsEnv,
    since: Instant | None,
    until: Instant | None,
    player: PlayerId | None,
    *,
    after: int = 0,
    limit: int,
) -> Json:
    """Suspicious flows and then the others, each largest first. The period includes both ends.

    A pair is compared with everyone else, so `player` only selects among the same flows.
    """
    if player is not None:
        env.lookup.require(player)
    tables, check, unreadable = _staked_tables(env, since, until), DumpingCheck(), []
    for table in tables:
        try:
            table.feed(check)
        except UNREADABLE:
            unreadable.append(table.id)
    flows = [f for f in _flows(tables, check.findings()) if player in (None, f.payer, f.payee)]
    flows.sort(key=lambda flow: (not flow.findings, -flow.chips, flow.payer, flow.payee))
    page = page_of(flows[after:], limit, lambda _: after + limit)
    names = env.players.names({each for flow in page.items for each in (flow.payer, flow.payee)})
    return {
        "flows": [_present(flow, names) for flow in page.items],
        "next": page.next,
        "unreadable_tables": unreadable,
        "caveat": CAVEAT,
    }


def _staked_tables(env: FlowsEnv, since: Instant | None, until: Instant | None) -> list[_Table]:
    period = env.register.period(since, None if until is None else until + 1)
    tables: dict[str, _Table] = {}
    for entry in env.register.entries(period.start, period.stop):
        count_work(1)
        if entry["type"] not in ("deal_settled", "pules_settled"):
            continue
        id, seats = entry["table"], entry["players"]
        if any(seat["points"] and not seat["chips"] for seat in seats):
            continue  # It has no stake.
        players = [seat["player"] for seat in seats]
        table = tables.get(id) or tables.setdefault(id, _Table(env.tables, id, players))
        if entry["type"] == "deal_settled":
            table.deals.append(entry["seq"])
        for payer, payee, chips in payments_between_seats([seat["chips"] for seat in seats]):
            table.paid[players[payer], players[payee]] += chips
    return [table for table in tables.values() if table.paid]


def _flows(tables: Sequence[_Table], findings: Sequence[Finding]) -> Iterator[_Flow]:
    """Two who are even have a flow only if it is suspicious: they may take turns to lose."""
    shared: dict[tuple[str, str], list[_Table]] = defaultdict(list)
    for table in tables:
        for pair in combinations(sorted(table.players), 2):
            shared[pair].append(table)
    found: dict[frozenset[str], list[Finding]] = defaultdict(list)
    for finding in findings:
        found[frozenset((finding.giver, finding.receiver))].append(finding)
    for pair, own in shared.items():
        chips, reasons = sum(table.net(*pair) for table in own), found.get(frozenset(pair), ())
        if chips or reasons:
            payer, payee = pair if chips >= 0 else pair[::-1]
            yield _Flow(payer, payee, abs(chips), own, reasons)


def _present(flow: _Flow, names: Json) -> Json:
    pair = flow.payer, flow.payee
    deals = [deal for table in flow.tables for deal in table.endings]
    largest = sorted(flow.tables, key=lambda table: (-table.net(*pair), table.id))
    said = (
        f"The {'payer' if finding.giver == flow.payer else 'payee'} {finding.reason}."
        for finding in flow.findings
    )
    return {
        "from": flow.payer,
        "to": flow.payee,
        "from_name": names[flow.payer],
        "to_name": names[flow.payee],
        "chips": flow.chips,
        "suspicious": bool(flow.findings),
        "reason": " ".join(said) or None,
        "table_count": len(flow.tables),
        "tables": [table.id for table in largest[:TABLES_SHOWN]],
        "deals": sum(len(table.deals) for table in flow.tables),
        **{name: sum(not deal[name].isdisjoint(pair) for deal in deals) for name in _ENDINGS},
    }
