"""Reading a checkpoint that someone has saved."""

import json
from pathlib import Path

from zole_service.features.register.checkpoints import LONGEST_NOTE, Checkpoint


def read_checkpoint(path: str | Path) -> Checkpoint:
    """However an editor or a shell saved it. Raises ValueError with the cause."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(LONGEST_NOTE + 1)
        text = raw.decode(json.detect_encoding(raw))
        return Checkpoint.parse(text.replace("\r\n", "\n").strip() + "\n")
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot use {path}: {getattr(error, 'strerror', error)}.") from None
