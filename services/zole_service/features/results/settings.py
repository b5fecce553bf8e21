"""Whose results strangers may see."""

from dataclasses import dataclass

from zole_service.settings import Section, setting


@dataclass(frozen=True, kw_only=True)
class ResultsSettings(Section):
    hide_histories: bool = setting(
        False, "Whether every player's history and statistics are hidden from strangers."
    )
