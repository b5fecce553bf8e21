"""The data folder's secrets, each a small text file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from zole_service.whole_files import make_folder, written_whole


def read_or_create(path: Path, make: Callable[[], str]) -> str:
    """The file's text. When several processes start at once, all of them get the same."""
    if not path.exists():
        make_folder(path.parent)
        with suppress(FileExistsError), written_whole(path, overwrite=False) as file:
            file.write(make().encode())
    return path.read_text(encoding="utf-8-sig")


def replace(path: Path, text: str) -> None:
    with written_whole(path) as file:
        file.write(text.encode())
