"""The balance at any index of the register, without reading all that came before it."""

from collections import Counter

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.register.entries import chips_moved
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.redis.protocol import Client

PAGE = 256
KEYS = "zole:balances-forward:*"
_EVERYONE = "all"


class BookedBalances:
    """Keeps balances brought forward, as at the top of each page of a paper ledger.

    After each `PAGE` entries it notes the balance of each player on that page, and of everyone. The
    notes are only a shortcut: without them, more entries are read.
    """

    def __init__(self, client: Client, keyring: Keyring, register: Register) -> None:
        self._client, self._register = client, register
        self._mac = Mac(keyring, "balance-forward")

    def before(self, index: int, player: str | None = None) -> int:
        """What the entries before this one come to, for a player or for all."""
        return self._before(_key(self._register.head()), index, player)

    def turn_page(self) -> bool:
        """Note the balances after the next page, if it is full. It is safe to repeat."""
        head = self._register.head()
        key = _key(head)
        start, total = self._forward(key, _EVERYONE, head.size)
        if (stop := start + PAGE) > head.size:
            return False
        moved: Counter[str] = Counter()
        for entry in self._register.entries(start, stop):
            for player, chips in chips_moved(entry):
                moved[player] += chips
        balances = {player: self._before(key, start, player) + moved[player] for player in moved}
        balances[_EVERYONE] = total + moved.total()
        notes = (self._note(key, f"{who}|{stop:012}|{chips}") for who, chips in balances.items())
        self._client.zadd(key, dict.fromkeys(notes, 0))
        return True

    def _before(self, key: str, index: int, player: str | None) -> int:
        start, balance = self._forward(key, player or _EVERYONE, index)
        store = self._register.store
        entries = store.entries_of(player, start, index) if player else store.entries(start, index)
        moves = (move for entry in entries for move in chips_moved(entry))
        return balance + sum(chips for who, chips in moves if player in (None, who))

    def _forward(self, key: str, who: str, index: int) -> tuple[int, int]:
        """The last note at or before the index, as its own index and its balance."""
        newest, oldest = f"({who}|{index + 1:012}", f"({who}|"
        while found := self._client.zrange(
            key, newest, oldest, desc=True, bylex=True, offset=0, num=1
        ):
            text = found[0].decode(errors="replace").rpartition("|")[0]
            if found[0] == self._note(key, text).encode():
                _, at, balance = text.split("|")
                return int(at), int(balance)
            self._client.zrem(key, found[0])  # The service did not write it.
        return 0, 0

    def _note(self, key: str, text: str) -> str:
        return f"{text}|{self._mac.tag(key, text.encode()).hex()}"


def _key(head: RegisterHead) -> str:
    """After a break other entries may have the same indexes, so the notes begin again."""
    return KEYS.replace("*", str(head.breaks[-1].cursor_offset if head.breaks else 0))
