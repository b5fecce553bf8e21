"""Balances at any index of the register, without reading all that came before it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from itertools import groupby

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.ledger.transfers import (
    CORRECTIONS,
    id_in,
    table_account,
    wallet_of,
)
from zole_service.features.register.entries import Entry, chips_moved
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.problems import ProblemError
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import sorted_pages

PAGE = 256
KEYS = "zole:balance-checkpoints:*"
ALL_WALLETS = "all"
_PAGES_A_BATCH = 20


def account_of(entry: Entry) -> str:
    """The other side of an entry that moves a player's chips."""
    if entry["type"] == "operator_acted":
        return CORRECTIONS
    return entry.get("account") or table_account(entry["table"])


def movements(entries: Iterable[Entry]) -> Counter[str]:
    """What these entries come to for each account, and for all wallets. Tables come to nothing."""
    moved: Counter[str] = Counter()
    for entry in entries:
        if entry["type"] == "house_paid":
            moved.update({entry["payer"]: -entry["amount"], entry["account"]: entry["amount"]})
        for player, chips in chips_moved(entry):
            moved.update({wallet_of(player): chips, ALL_WALLETS: chips})
            if not id_in(other := account_of(entry), "table"):
                moved[other] -= chips
    return moved


class BookedBalances:
    """Keeps checkpoints: after each `PAGE` entries, the balance of every account that they moved.

    They are derived from the register, and without them more of its entries are read.
    """

    def __init__(self, client: Client, keyring: Keyring, register: Register) -> None:
        self._client, self._register = client, register
        self._mac = Mac(keyring, "balance-checkpoint")

    def before(self, index: int, player: str | None = None) -> int:
        """What the entries before this one come to, for a player or for all."""
        account, store = wallet_of(player) if player else ALL_WALLETS, self._register.store
        start, balance = self._checkpoint(self._key(), account, index)
        entries = store.entries_of(player, start, index) if player else store.entries(start, index)
        return balance + movements(entries)[account]

    def all_before(self, index: int, after: str = "") -> Iterator[tuple[str, int]]:
        """Each account that was in use by then, by name from just past `after`, and its chips."""
        key = self._key()
        start, _ = self._checkpoint(key, ALL_WALLETS, index)
        since = movements(self._register.store.entries(start, index))
        recent = sorted(account for account in since if account > after)
        for account, _ in groupby(merge(self._accounts(key, after), recent)):
            at, balance = self._checkpoint(key, account, start)
            if account != ALL_WALLETS and (at or account in since):
                yield account, balance + since[account]

    def keep_up(self) -> None:
        """Save a few checkpoints. A register that cannot be read must not hold up the caller."""
        with suppress(ProblemError):
            all(self.save_checkpoint() for _ in range(_PAGES_A_BATCH))

    def save_checkpoint(self) -> bool:
        """Save the balances after the next page, if it is full. It is safe to repeat."""
        head = self._register.head()
        key, size = self._key(head), head.size
        start, _ = self._checkpoint(key, ALL_WALLETS, size)
        if (stop := start + PAGE) > size:
            return False
        moved = movements(self._register.entries(start, stop))
        saved = (
            f"{account}|{stop:012}|{self._checkpoint(key, account, start)[1] + moved[account]}"
            for account in {ALL_WALLETS, *moved}
        )
        self._client.zadd(key, {self._sealed(key, text): 0 for text in saved})
        return True

    def rebuild(self) -> None:
        for key in self._client.scan_iter(KEYS, 1_000):
            self._client.unlink(key)
        while self.save_checkpoint():
            pass

    def _checkpoint(self, key: str, account: str, index: int) -> tuple[int, int]:
        """The last genuine one at or before the index, as its own index and its balance."""
        newest, oldest = f"({account}|{index + 1:012}", f"({account}|"
        for found in sorted_pages(self._client, key, newest, oldest, 1, desc=True):
            text = found[0].decode(errors="replace").rpartition("|")[0]
            if found[0] == self._sealed(key, text).encode():
                _, at, balance = text.split("|")
                return int(at), int(balance)
        return 0, 0

    def _accounts(self, key: str, after: str) -> Iterator[str]:
        # "}" is the character after "|", so it skips the rest of an account's checkpoints.
        start = f"({after}}}" if after else "-"
        while found := self._client.zrange(key, start, "+", bylex=True, offset=0, num=1):
            yield (account := found[0].decode(errors="replace").partition("|")[0])
            start = f"({account}}}"

    def _sealed(self, key: str, text: str) -> str:
        return f"{text}|{self._mac.tag(key, text.encode()).hex()}"

    def _key(self, head: RegisterHead | None = None) -> str:
        """After a break other entries may have the same indexes, so the checkpoints begin again."""
        breaks = (head or self._register.head()).breaks
        return KEYS.replace("*", str(breaks[-1].cursor_offset if breaks else 0))
