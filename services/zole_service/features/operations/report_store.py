"""Reports: one hash each, and one index of them. They are in no chain, so words can be erased.

Each of the two players' words are in a field of their own, which goes when that player does.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson

from zole.codec import Json
from zole.instants import Instant, parse_instant
from zole_service.eventstore.index import Listing
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.eventstore.schedule import Schedule
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import sorted_pages
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

Status: TypeAlias = Literal["open", "closed"]
Resolution: TypeAlias = Literal["upheld", "dismissed"]

CLOSED_REPORT_DAYS = 180  # How long a report is kept after it is closed.
EXPIRY_TASK = "expire_report"
_INDEX = "zole:{reports}:index"
_BATCH = 100


class Filing(NamedTuple):
    """What never changes in a report. `asked` is the fingerprint of a request with a key."""

    id: str
    at: Instant
    reporter: PlayerId
    player: PlayerId
    table: TableId | None
    asked: str | None

    @property
    def place(self) -> Listing:
        return Listing(self.at, self.id)

    def lists(self, is_closed: bool) -> list[str]:
        return ["all", "closed" if is_closed else "open", about(self.player), by(self.reporter)]


class Report(NamedTuple):
    """`words` has each player's `messages`, and the reporter's `reason` or the other's `name`."""

    filing: Filing
    words: Mapping[PlayerId, Json]
    closing: Json | None = None

    @property
    def expires_at(self) -> Instant | None:
        if self.closing is None:
            return None
        return parse_instant(self.closing["at"]) + CLOSED_REPORT_DAYS * 86_400_000


def about(player: PlayerId) -> str:
    return f"about:{player}"


def by(player: PlayerId) -> str:
    return f"by:{player}"


class Reports:
    """Stores and lists reports. Each field has a MAC, since it is evidence."""

    def __init__(self, client: Client, keyring: Keyring, schedule: Schedule) -> None:
        self._schedule = schedule
        self._client, self._mac = client, Mac(keyring, "report-1")

    def add(self, report: Report) -> bool:
        """False if there is one with this id already."""
        filing, words = report.filing, {f"words:{p}": said for p, said in report.words.items()}
        listed = [f"+{filing.place.member(name)}" for name in filing.lists(is_closed=False)]
        return self._save(filing.id, "filing", {"filing": [*filing], **words}, listed)

    def close(self, filing: Filing, closing: Json) -> bool:
        """False if it is closed already."""
        self._schedule_expiry(Report(filing, {}, closing))  # First, so that no crash can skip it.
        moved = [f"-{filing.place.member('open')}", f"+{filing.place.member('closed')}"]
        return self._save(filing.id, "closing", {"closing": closing}, moved)

    def delete(self, filing: Filing) -> None:
        """The lists go first, so that a repeat after a crash still finds the report."""
        lists = {*filing.lists(is_closed=True), *filing.lists(is_closed=False)}
        self._client.zrem(_INDEX, *map(filing.place.member, lists))
        self._client.delete(_key(filing.id))

    def get(self, id: str) -> Report | None:
        found = {}
        for name, sealed in self._client.hgetall(_key(id)).items():
            field = name.decode(errors="replace")
            if body := self._mac.open(f"{id} {field} ", sealed):
                found[field] = orjson.loads(body)
        if "filing" not in found:
            return None
        filing = Filing(*found["filing"])
        words = {p: w for p in (filing.reporter, filing.player) if (w := found.get(f"words:{p}"))}
        return Report(filing, words, found.get("closing"))

    def walk(self, name: str, after: Listing | None = None) -> Iterator[Report]:
        """One list, oldest first, from just past `after`."""
        start, stop = f"({after.member(name)}" if after else f"[{name}|", f"({name}}}"
        for found in sorted_pages(self._client, _INDEX, start, stop, _BATCH):
            for member in found:
                report = self.get(member.decode().rpartition("|")[2])
                if report and name in report.filing.lists(report.closing is not None):
                    yield report

    def erase_words(self, player: PlayerId) -> None:
        for name in (about(player), by(player)):
            for report in self.walk(name):
                self._client.hdel(_key(report.filing.id), f"words:{player}")

    def reindex(self) -> None:
        """Put every report on its lists and the schedule, which in a backup may be behind."""
        for key in self._client.scan_iter(match=_key("*"), count=2_000):
            if report := self.get(key.decode().rpartition(":")[2]):
                lists = report.filing.lists(report.closing is not None)
                self._client.zadd(_INDEX, {report.filing.place.member(name): 0 for name in lists})
                self._schedule_expiry(report)

    def _schedule_expiry(self, report: Report) -> None:
        if report.expires_at is not None:
            self._schedule.wake(EXPIRY_TASK, {report.filing.id: 1}, report.expires_at)

    def _save(self, id: str, marker: str, values: Mapping[str, Any], changes: list[str]) -> bool:
        sealed = {n: self._mac.seal(f"{id} {n} ", orjson.dumps(v)) for n, v in values.items()}
        pairs = [part for pair in sealed.items() for part in pair]
        keys = _key(id), _INDEX
        return bool(
            _lua.run(self._client, "save_report", keys, marker, len(sealed), *pairs, *changes)
        )


def _key(id: str) -> str:
    return f"zole:{{reports}}:report:{id}"
