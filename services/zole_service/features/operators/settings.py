"""The first operator's token."""

from dataclasses import dataclass
from pathlib import Path

from zole_service.settings import ANNOUNCE, StoreSettings, setting


@dataclass(frozen=True, kw_only=True)
class OperatorSettings(StoreSettings):
    operator_token: str | None = setting(
        None, "An operator's token. Without it, one is made and kept in the data folder."
    )

    @property
    def operator_token_file(self) -> Path:
        return self.data_dir / "operator-token"


@ANNOUNCE
def where_the_token_is(settings: OperatorSettings) -> str:
    place = "ZOLE_OPERATOR_TOKEN" if settings.operator_token else settings.operator_token_file
    return f"The operator token is in {place}"
