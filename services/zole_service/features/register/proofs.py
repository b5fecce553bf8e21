"""Making the proofs that let someone check entries offline, against a signed checkpoint."""

from base64 import b64encode
from collections.abc import Iterable, Iterator

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.eventstore.envelope import History
from zole_service.eventstore.keyring import Keyring, SigningKey
from zole_service.features.register.checkpoints import Checkpoint, sign_checkpoint
from zole_service.features.register.entries import DamagedRegisterError, leaf_of
from zole_service.features.register.filling import Filler
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.logs import keys_of_logs
from zole_service.features.register.merkle import root_from_proof
from zole_service.features.register.register import Register
from zole_service.features.tables.repository import Loaded
from zole_service.problems import ProblemError

_RECENT_MS = 60_000


class Proofs:
    def __init__(self, register: Register, filler: Filler, keyring: Keyring) -> None:
        self._register, self._filler, self._keyring = register, filler, keyring

    def checkpoint(self) -> str:
        return self._sign(self._register.head_to_sign())

    def has_grown_from(self, earlier: Checkpoint) -> bool:
        head = self._register.store.load().head
        tree = self._register.store.tree(head.size)
        return earlier.size <= head.size and tree.roots(earlier.size) == (earlier.root, head.root)

    def of_table(self, loaded: Loaded) -> Json:
        """The inclusion proof of the table's latest entry."""
        history = History("table", loaded.id)
        # A player who has just finished need not wait for the follower. An old table that is not
        # in the register is for an audit to name, and must not slip in this way.
        if loaded.now - loaded.head.at < _RECENT_MS:
            self._filler.enter_histories([history])
        if (entry := self._register.latest_of(history)) is None:
            detail = "This table is not in the register. If it stays so, tell the operator."
            raise ProblemError(404, "not_registered", detail)
        return self.of_entry(entry)

    def of_entry(self, entry: Json) -> Json:
        head, index = self._register.head_to_sign(), entry["index"]
        proof = self._register.store.tree(head.size).inclusion_proof(index)
        if root_from_proof(leaf_of(entry), index, head.size, proof) != head.root:
            raise DamagedRegisterError("its tiles do not give its root")
        checkpoint = self._sign(head, self._keyring.signing_key)
        return {"entry": entry, "proof": _spelled(proof), "checkpoint": checkpoint}

    def of_period(
        self, since: Instant | None, until: Instant | None, size: int | None = None
    ) -> Iterator[Json]:
        """The lines that open an export: a header, and each entry booked from `since` to `until`.

        Both are included. One more entry on each side shows that the period has no others.
        `size` is that of an earlier checkpoint, to which the proof is then tied as well.
        """
        period = self._register.period(since, None if until is None else until + 1)
        head = self._register.head_to_sign()
        tree, start = self._register.store.tree(head.size), max(0, period.start - 1)
        stop = min(head.size, period.stop + 1) if period.final else head.size
        header: Json = {
            "register": "period",
            "since": None if since is None else format_instant(since),
            "until": None if until is None else format_instant(until),
            "checkpoint": self._sign(head, self._keyring.signing_key),
            "start": start,
            "before": _spelled(tree.hashes(0, start)),
            "after": _spelled(tree.hashes(stop, head.size)),
        }
        if size is not None:
            if size > head.size:
                detail = (
                    f"The register has {head.size:,} entries, and that checkpoint has {size:,}."
                )
                raise ProblemError(409, "checkpoint_beyond_end", detail)
            sides = _spelled(tree.hashes(0, size)), _spelled(tree.hashes(size, head.size))
            header["consistency"] = {"size": size, "before": sides[0], "after": sides[1]}
        yield header
        for entry in self._register.entries(start, stop):
            yield {"register": "entry", "entry": entry}

    def _sign(self, head: RegisterHead, *others: SigningKey) -> str:
        """A proof adds the signing key, so that whoever trusts a history can trust its proof."""
        log, signer = keys_of_logs(self._keyring, head)[-1], self._keyring.register_key
        if signer.public_key != log.public_key.hex():
            raise ProblemError(503, "register_busy", "Its key is being replaced. Try again.")
        return sign_checkpoint(log.name, head.size, head.root, [signer, *others])


def _spelled(hashes: Iterable[bytes]) -> list[str]:
    return [b64encode(hash).decode() for hash in hashes]
