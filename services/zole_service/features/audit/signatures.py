"""Who answers for a history: the signatures in it, and the receipts that were given for it."""

from zole.events import TableCreated
from zole_service.eventstore.envelope import signed_message
from zole_service.eventstore.receipts import Receipt
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import Caveat, UnsoundError
from zole_service.features.audit.trust import Trust

_MOST_KEYS_NAMED = 8


class SignatureCheck:
    """Checks one history's signatures, and the receipts that the auditor holds for it."""

    def __init__(self, table: str, trust: Trust) -> None:
        self._table, self._trust = table, trust
        self._receipts = sorted(trust.receipts.get(table, ()), key=lambda r: -r.version)
        self._sample = False
        self._untrusted: set[str] = set()
        self._unchecked_receipts = 0
        self.signed_through = 0

    def check(self, link: Link) -> None:
        if isinstance(link.event, TableCreated):
            self._sample = link.event.origin == "sample"
        if (signature := link.content.signature) is not None:
            self._check_signature(link, signature["key"], signature["value"])
        while self._receipts and self._receipts[-1].version == link.head.seq:
            self._check_receipt(link, self._receipts.pop())

    def finish(self, last_seq: int) -> None:
        if self._receipts:
            receipt = self._receipts[0]
            raise UnsoundError(
                last_seq + 1,
                f"the history stops before this event, but {self._name(receipt)} shows that it "
                f"went on to seq {receipt.version}: it was cut short, or exported before then",
            )

    def caveats(self) -> list[Caveat]:
        caveats = []
        if self._untrusted:
            detail = (
                f"It names the key {', '.join(sorted(self._untrusted))}, which is not trusted for "
                "this table. Those signatures were not checked, so anyone could have made them."
            )
            caveats.append(Caveat("untrusted_key", detail))
        if self._unchecked_receipts:
            detail = "A receipt matches, but its key is not trusted: its signature was not checked."
            caveats.append(Caveat("unchecked_receipt", detail))
        return caveats

    def _check_signature(self, link: Link, key: str, value: str) -> None:
        seq, trust = link.head.seq, self._trust
        message = signed_message(self._table, seq, link.head.hash)
        if trust.is_trusted(key, sample=self._sample):
            if not trust.holds(key, message, value):
                raise UnsoundError(seq, f"its signature does not hold: {self._since(seq)}")
            self.signed_through = seq
        elif any(trust.holds(other, message, value) for other in trust.public_keys.keys() - {key}):
            raise UnsoundError(seq, "its signature names another key than the one that made it")
        elif len(self._untrusted) < _MOST_KEYS_NAMED:
            self._untrusted.add(key)

    def _check_receipt(self, link: Link, receipt: Receipt) -> None:
        if receipt.head != link.head.hash:
            raise UnsoundError(
                link.head.seq,
                f"{self._name(receipt)} holds another hash for this event, "
                "so the history was rewritten here or earlier",
            )
        if self._trust.is_trusted(receipt.key, sample=self._sample):
            self.signed_through = link.head.seq
        else:
            self._unchecked_receipts += 1

    def _name(self, receipt: Receipt) -> str:
        trusted = self._trust.is_trusted(receipt.key, sample=self._sample)
        return "a signed receipt" if trusted else "a receipt (whose key is not trusted)"

    def _since(self, seq: int) -> str:
        return f"it, or an event from {self.signed_through + 1} to {seq}, was altered"
