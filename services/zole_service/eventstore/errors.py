"""Why a stored history cannot be read. That is one aggregate's trouble, and never a list's."""

from zole_service.problems import ProblemError


class DamagedHistoryError(Exception):
    """From this event on, the history is damaged or holds what this release does not know."""

    def __init__(self, kind: str, id: str, seq: int, finding: str) -> None:
        super().__init__(f"{kind} {id}, event {seq}: {finding}")
        self.kind, self.id, self.seq, self.finding = kind, id, seq, finding


class TamperedError(DamagedHistoryError):
    """Stored data that this service did not write, or not in this place."""


class QuarantinedError(DamagedHistoryError):
    """An operator has taken the history out of use."""


class ArchiveUnavailableError(ProblemError):
    """An archived history's file is missing, or cannot be opened."""

    def __init__(self, kind: str, id: str, file_name: str, cause: str | None) -> None:
        super().__init__(
            503,
            "archive_unavailable",
            f"{kind.capitalize()} {id} is archived, and its file {file_name} cannot be read: "
            f"{cause}. The operator must put it back in the archive folder (--archive-dir).",
        )


# What a walk over many histories catches, names and steps over.
UNREADABLE = (DamagedHistoryError, ArchiveUnavailableError)
