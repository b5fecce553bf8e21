"""The first operator's token."""

from dataclasses import dataclass
from pathlib import Path

from zole_service.settings import StoreSettings, setting


@dataclass(frozen=True, kw_only=True)
class OperatorSettings(StoreSettings):
    operator_token: str | None = setting(
        None, "An operator's token. Without it, one is made and kept in the data folder."
    )

    @property
    def operator_token_file(self) -> Path:
        return self.data_dir / "operator-token"
