"""An inclusion proof as C2SP tlog-proof spells it. Its `extra` line is the entry."""

import json
import re
from base64 import b64decode, b64encode

from zole.codec import Json
from zole_service.eventstore.envelope import canonical

HEADER = "c2sp.org/tlog-proof@v1"
_PROOF = re.compile(
    rf"{re.escape(HEADER)}\nextra (\S+)\nindex (0|[1-9][0-9]*)\n((?:\S+\n)*)\n(.+)", re.DOTALL
)


def format_tlog_proof(inclusion: Json) -> str:
    entry = inclusion["entry"]
    extra = b64encode(canonical(entry)).decode()
    lines = HEADER, f"extra {extra}", f"index {entry['index']}", *inclusion["proof"]
    return "\n".join([*lines, "", inclusion["checkpoint"]])


def parse_tlog_proof(text: str) -> Json:
    """The same proof as JSON, not yet checked. Raises ValueError for anything else."""
    if found := _PROOF.fullmatch(text.replace("\r\n", "\n").strip() + "\n"):
        entry = json.loads(b64decode(found[1], validate=True))
        if isinstance(entry, dict) and entry.get("index") == int(found[2]):
            return {"entry": entry, "proof": found[3].split(), "checkpoint": found[4]}
    raise ValueError("it is not a tlog-proof of an entry")
