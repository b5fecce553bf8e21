"""Why the engine says no. Each error has a stable `code` and a sentence for the sender."""


class ZoleError(Exception):
    """Any refusal. The sentence never names a card that the sender did not send or cannot see."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class InvalidError(ZoleError, ValueError):
    """Wrong at any table: not a card, not an option, not a whole pack.

    `field` is the option at fault, and `least` its smallest value, where other options decide that.
    """

    def __init__(
        self, code: str, detail: str, field: str | None = None, least: int | None = None
    ) -> None:
        super().__init__(code, detail)
        self.field = field
        self.least = least


class UnreadableError(InvalidError):
    """A stored event or value that this release does not know."""

    @classmethod
    def because(cls, code: str, flaw: str) -> "UnreadableError":
        return cls(code, f"{flaw}. It was written by a newer release or damaged.")


class IllegalError(ZoleError):
    """Well formed, but against the rules or the state of this table."""


class NotAllowedError(ZoleError):
    """Not this sender's to do: a stranger's move, or a player's try at an operator's command."""
