"""What JSON tools do to a file that they save again."""

import json
import re
from datetime import datetime, timedelta, timezone

TIME = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z")


def without_trailing_zeros(raw):
    return TIME.sub(lambda time: re.sub(rb"\.?0*Z", b"Z", time[0]), raw)


def in_riga(raw):
    riga = timezone(timedelta(hours=2))
    return TIME.sub(
        lambda t: datetime.fromisoformat(t[0].decode()).astimezone(riga).isoformat().encode(), raw
    )


def with_floats(raw):
    return "\n".join(
        json.dumps(json.loads(line, parse_int=float)) for line in raw.splitlines()
    ).encode()


RESAVINGS = [without_trailing_zeros, in_riga, with_floats]
