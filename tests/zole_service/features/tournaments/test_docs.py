"""The docs tell the truth about a tournament's events and its lot."""

import hmac
import re
from hashlib import sha256
from pathlib import Path

from tests.support.histories import first, sample
from zole.codec import field_types
from zole.tournaments.codec import TOURNAMENT_CODEC

PAGE = (Path(__file__).parents[4] / "docs/clients/tournaments.md").read_text(encoding="utf-8")


def test_the_page_names_every_event_type_with_its_fields():
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\|", PAGE.partition("\n## Events\n")[2], re.M)
    assert {name: re.findall(r"`(\w+)`", fields) for name, fields in rows} == {
        name: [field for field in field_types(kind) if field not in kind.sealed]
        for name, kind in TOURNAMENT_CODEC.types.items()
    }


def test_the_samples_lot_and_table_ids_follow_from_the_specification():
    lines, pool = sample("tournaments/club-evening"), bytes(32)
    for line in lines:
        if line["type"] == "player_entered" and line["data"]["entropy"]:
            pool = sha256(pool + bytes.fromhex(line["data"]["entropy"])).digest()
    seed = bytes.fromhex(first(lines, "lot_committed")["opened"]["data"]["seed"])
    lot = first(lines, "tournament_started")["data"]["lot"]
    assert lot == sorted(
        lot, key=lambda x: hmac.digest(seed, b"lot\0" + pool + x.encode(), "sha256")
    )
    place = f"zole-table-v1\n{lines[0]['tournament']}\n1\n1"
    assert first(lines, "table_created")["table"] == sha256(place.encode()).hexdigest()[:20]
