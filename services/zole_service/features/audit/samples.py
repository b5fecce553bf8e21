"""The sample histories that come with the service, and the key that signed them."""

import json
from functools import cache
from pathlib import Path

_HERE = Path(__file__).resolve()
# A wheel carries them inside the package; a checkout has them at its top.
_PACKAGED = _HERE.parents[2] / "seeds"
SEEDS = _PACKAGED if _PACKAGED.is_dir() else _HERE.parents[4] / "seeds"


def sample_files() -> list[Path]:
    return sorted(SEEDS.glob("*.ndjson"))


@cache
def sample_keys() -> tuple[str, ...]:
    if not (path := SEEDS / "keys.json").exists():
        return ()
    return tuple(key["public_key"] for key in json.loads(path.read_bytes())["keys"])
