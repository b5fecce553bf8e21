"""`python -m scripts.settings_reference` rewrites the table in docs/operators/settings.md."""

import re
from dataclasses import fields
from pathlib import Path

from zole_service.app import Settings

PAGE = Path(__file__).parents[1] / "docs" / "operators" / "settings.md"
_HEADER = "| Flag | Default | Meaning |\n|---|---|---|\n"


def with_current_settings(page):
    table = _HEADER + "".join(map(_row, fields(Settings)))
    updated, found = re.subn(re.escape(_HEADER) + r"(?:\|.*\n)*", lambda _: table, page)
    if found != 1:
        raise LookupError("the page must have one table of settings")
    return updated


def _row(field):
    default = field.default
    if field.name == "data_dir":
        default = "~/.local/share/zole"
    elif isinstance(default, bool):
        default = "on" if default else "off"
    shown = "" if default is None else f"`{default}`"
    return f"| `--{field.name.replace('_', '-')}` | {shown} | {field.metadata['help']} |\n"


if __name__ == "__main__":
    PAGE.write_text(with_current_settings(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
