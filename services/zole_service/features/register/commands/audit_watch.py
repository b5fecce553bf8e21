"""`zole audit watch`"""

import json
import time
from pathlib import Path

import click

from zole_service.cli import flags
from zole_service.features.register.checkpoints import NoteKey, read_checkpoint
from zole_service.features.register.watching import Observation, RemoteRegister, UnwatchableError
from zole_service.text.printable import printable
from zole_service.whole_files import written_whole

_ALARM, _UNREADABLE = 1, 2


def _service_url(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ValueError("Give the service's address, starting with http:// or https://.")
    return text


@click.command("watch")
@click.argument("url", callback=flags.parsed_by(_service_url))
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The file of the last checkpoint. If there is none yet, it is made.",
)
@click.option("--once", is_flag=True, help="Look once, and exit.")
@click.option(
    "--every",
    type=click.FloatRange(0.1, 86_400),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time between looks.",
)
@click.option(
    "--register-key",
    "keys",
    multiple=True,
    metavar="KEY",
    callback=flags.parsed_by(lambda given: [NoteKey.parse(key) for key in given]),
    help="Trust only this `register_key`, and not those that the service lists. Repeatable.",
)
@click.option(
    "--accept-breaks", is_flag=True, help="Report a declared break, and follow the new log."
)
@flags.as_json
def command(
    url: str,
    state: Path,
    once: bool,
    every: float,
    keys: list[NoteKey],
    accept_breaks: bool,
    as_json: bool,
) -> None:
    """Check that a service's register only grows.

    Anyone can run it, on any machine. An alarm prints both signed checkpoints as evidence, and
    leaves the state file as it was.

    \b
    Exit status:
      0  it has only grown, and the state file is updated
      1  it has lost or changed entries, or has started a new log
      2  it cannot be read (without --once, that is reported and tried again)
    """
    register, told = RemoteRegister(url, keys), None
    while True:
        try:
            seen = register.observe(read_checkpoint(state) if _has_content(state) else None)
            if seen.later != told:
                _tell(seen, as_json)
            if seen.is_alarm and not (accept_breaks and seen.verdict == "declared_break"):
                raise SystemExit(_ALARM)
            if (told := seen.later) != seen.earlier:
                with written_whole(state) as file:
                    file.write(told.note.encode())
        except (UnwatchableError, ValueError, OSError) as error:
            cause = (
                f"Cannot use {state}: {error.strerror}."
                if isinstance(error, OSError)
                else str(error)
            )
            if as_json:
                click.echo(json.dumps({"verdict": "unreadable", "detail": cause}))
            click.echo(f"Unreadable: {printable(cause)}", err=True)
            if once or not isinstance(error, UnwatchableError):
                raise SystemExit(_UNREADABLE) from None
        if once:
            return
        time.sleep(every)


def _has_content(state: Path) -> bool:
    return state.exists() and state.stat().st_size > 0


def _tell(seen: Observation, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(seen.as_json()))
    elif seen.is_alarm and seen.earlier:
        said = f"ALARM: {seen.detail}\n\nKept:\n{seen.earlier.note}\nServed now:\n{seen.later.note}"
        click.echo("\n".join(map(printable, said.split("\n"))), nl=False)
    else:
        click.echo(printable(seen.detail))
