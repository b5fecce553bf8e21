"""Two outsiders who follow the register through every fault: a feed's consumer, and a watcher."""

import threading
from collections import Counter
from contextlib import suppress
from itertools import cycle

import httpx

from tests.support.clients import OPERATOR_TOKEN
from zole_service.features.register.watching import RemoteRegister, UnwatchableError

_PAUSE_SECONDS = 0.2


class Onlookers:
    """They run for the length of the block, and ask each API process in turn."""

    def __init__(self, ports):
        self.entries, self.verdicts, self.contradictions = [], Counter(), []
        self.checkpoint, self._after = None, -1
        self.forks, self._last_of_log = [], {}
        self._urls = [f"http://127.0.0.1:{port}" for port in ports]
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=each) for each in (self._consume, self._watch)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def have_seen(self, size):
        return len(self.entries) == size and self.checkpoint and self.checkpoint.size == size

    def _consume(self):
        headers = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
        with httpx.Client(headers=headers, timeout=3, trust_env=False) as http:
            for url in cycle(self._urls):
                if self._stop.wait(_PAUSE_SECONDS):
                    return
                with suppress(httpx.TransportError):
                    query = {"after": self._after, "wait": 1}
                    self._take(http.get(f"{url}/v1/operator/feed", params=query).json())

    def _take(self, answer):
        if "entries" in answer:
            self.entries += answer["entries"]
            self._after = answer["next"]
        elif answer["code"] == "cursor_beyond_break":
            del self.entries[answer["kept"] :]
            self._after = answer["resume_after"]

    def _watch(self):
        for register in cycle(map(RemoteRegister, self._urls)):
            if self._stop.wait(_PAUSE_SECONDS):
                return
            with suppress(UnwatchableError):
                self.look(register)

    def look(self, register):
        """Each checkpoint is also held against the last of its origin, whatever came between."""
        seen = register.observe(self.checkpoint)
        later = seen.later
        earlier = self._last_of_log.get(later.origin, later)
        if not register.extends(earlier, later):
            self.forks.append((earlier.note, later.note))
        self.verdicts[seen.verdict] += 1
        if seen.verdict == "contradiction":
            self.contradictions.append(seen.as_json())
        self.checkpoint = self._last_of_log[later.origin] = later


def check_onlookers(service, onlookers, verdict):
    """Every settled deal came once, no log contradicted itself, and each break was declared."""
    settled = Counter(
        (table, record.seq, record.hash)
        for table in service.streams.ids()
        for record in service.streams.records(table, service.streams.last_seq(table))
        if record.content.type == "deal_finished"
    )
    deals = (entry for entry in onlookers.entries if entry["type"] == "deal_settled")
    fed = Counter((entry["table"], entry["seq"], entry["head"]) for entry in deals)
    for table, seq, _ in settled - fed:
        verdict.add("lost", f"the feed never told of the deal at seq {seq} of table {table}")
    for table, seq, _ in fed - settled:
        verdict.add("twice", f"the feed told too often of a deal at seq {seq} of table {table}")
    for seen in onlookers.contradictions:
        verdict.add("unsound", f"the watcher saw an undeclared contradiction: {seen}")
    for notes in onlookers.forks:
        verdict.add("unsound", f"two checkpoints of one origin contradict each other: {notes}")
    if not onlookers.have_seen(service.register.head().size):
        verdict.add("stuck", "the consumer or the watcher never reached the register's end")
    verdict.deals_fed, verdict.watched = fed.total(), onlookers.verdicts
