"""Some fields of a Redis hash as they were read, to find out later whether they have changed."""

from typing import NamedTuple


class HashFields(NamedTuple):
    """A value is None where the field was absent."""

    key: str
    names: tuple[str, ...]
    values: tuple[bytes | None, ...]

    @property
    def command(self) -> tuple[str, ...]:
        """The command that reads them again."""
        return "HMGET", self.key, *self.names
