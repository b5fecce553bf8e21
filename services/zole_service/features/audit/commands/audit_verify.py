"""`zole audit verify`"""

import json
from collections.abc import Iterator
from itertools import chain
from typing import IO

import click

from zole.codec import Json
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.eventstore.receipts import Receipt
from zole_service.features.audit import flags as audit_flags
from zole_service.features.audit.proving_ahead import with_proofs
from zole_service.features.audit.reading import read_texts
from zole_service.features.audit.registration import RegistrationCheck
from zole_service.features.audit.reports import Registered, Report, Summary, UnreadableError
from zole_service.features.audit.spanning import spanning_verifiers, verify_export
from zole_service.features.audit.trust import Trust, read_inclusion, read_receipts
from zole_service.features.register.checkpoints import Checkpoint, read_checkpoint
from zole_service.lifecycle import Disagreement
from zole_service.problems import StartupError
from zole_service.processes.cores import cores
from zole_service.text.printable import printable

_EXIT_CODES = {"proved": 0, "unsound": 1, "unproved": 3}
_UNREADABLE = 2


@click.command("verify")
@click.argument("file", type=click.File("rb"), required=False)
@audit_flags.public_keys
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="R",
    callback=audit_flags.each_read_by(read_receipts),
    help="A view's `receipt` that the history must agree with, or a file of them. Repeatable.",
)
@click.option(
    "--inclusion",
    "inclusions",
    multiple=True,
    metavar="FILE",
    callback=audit_flags.each_read_by(read_inclusion),
    help="A table's proof that it is in the register, which FILE must agree with. Repeatable.",
)
@click.option(
    "--checkpoint",
    metavar="FILE",
    callback=flags.parsed_by(read_checkpoint),
    help="A checkpoint that you got yourself, which the register's proofs must agree with.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=cores,
    show_default="every core",
    help="How many tables are verified at once.",
)
@flags.as_json
@with_store_settings
def command(
    settings: Settings,
    file: IO[bytes] | None,
    public_keys: list[str],
    receipts: list[Receipt],
    inclusions: list[Json],
    checkpoint: Checkpoint | None,
    processes: int,
    as_json: bool,
) -> None:
    """Verify an export of tables or of a tournament, or with no FILE the whole store.

    A file needs no Redis and no data folder, and `-` is standard input.

    \b
    Exit status:
      0  proved
      1  not sound: the first bad seq is named
      2  unreadable
      3  consistent but unproved: no trusted key, or no close
    """
    if file is None and inclusions:
        raise click.UsageError("Give the FILE that --inclusion is for.")
    findings: Iterator[Report | Registered | Disagreement]
    progress, summary = Progress("events"), Summary(of_store=file is None)
    try:
        if file is None:
            findings = _of_store(settings, public_keys, receipts, checkpoint, processes, progress)
        else:
            trust = Trust(public_keys, receipts)
            register = RegistrationCheck(trust, inclusions, checkpoint)
            lines = with_proofs(progress.counting(read_texts(file)), trust, processes)
            lines = register.events(lines)
            findings = chain(
                verify_export(lines, trust, spanning_verifiers(trust)), register.findings()
            )
        for found in findings:
            summary.count(found)
            if as_json:
                progress.say(json.dumps(found.as_json()))
            elif file or not isinstance(found, Report) or _needs_attention(found):
                progress.say("\n".join(map(printable, _tell(found))))
    except (UnreadableError, StartupError) as error:
        progress.clear()
        _give_up(error, as_json)
        raise SystemExit(1 if summary.verdict == "unsound" else _UNREADABLE) from None
    if as_json:
        progress.say(json.dumps(summary.as_json()))
    elif file is None or (summary.tables > 1 and not summary.spanning):
        if file and not (summary.registered or summary.disagreements):
            progress.say("Only an export --with-register can show that no table was left out.")
        progress.say(_tell_summary(summary))
    if file and not public_keys and summary.unproved and not as_json:
        progress.say("No key was given. Add --public-key with a key from the service's /v1/keys.")
    raise SystemExit(_EXIT_CODES[summary.verdict])


def _of_store(
    settings: Settings,
    public_keys: list[str],
    receipts: list[Receipt],
    checkpoint: Checkpoint | None,
    processes: int,
    progress: Progress,
) -> Iterator[Report | Disagreement]:
    # Imported here, since a file must be verified quickly and with no store.
    from redis import RedisError

    from zole_service.cli.stores import service_to_read
    from zole_service.eventstore.keyring import KEYS_FILE
    from zole_service.features.audit.env import AuditEnv
    from zole_service.features.audit.stored import store_trust
    from zole_service.features.audit.whole_store import has_only_histories, verify_store

    if not (settings.data_dir / KEYS_FILE).exists():
        raise UnreadableError(f"{settings.data_dir} holds no store. Give a FILE, or --data-dir.")
    try:
        env = service_to_read(settings).get(AuditEnv)
        if has_only_histories(env):
            click.echo("This store is not migrated, so only its tables are checked.", err=True)
        for found in verify_store(env, store_trust(env, public_keys, receipts), processes):
            progress.advance(found.events if isinstance(found, Report) else 0)
            yield found
        if checkpoint and not env.proofs.has_grown_from(checkpoint):
            yield Disagreement("register", "It has not grown from the checkpoint that you gave.")
    except RedisError as error:
        raise UnreadableError(f"Redis failed: {error}") from error


def _needs_attention(report: Report) -> bool:
    return bool(report.fault) or any(doubt.code != "no_close" for doubt in report.doubts)


def _tell(found: Report | Registered | Disagreement) -> Iterator[str]:
    if isinstance(found, Registered):
        verdict = f"unproved, as {found.doubt}" if found.doubt else "proved"
        yield f"{found.claim}: {verdict}."
    elif isinstance(found, Disagreement):
        places = {"table": found.table, "player": found.player}
        where = "".join(f", {name} {value}" for name, value in places.items() if value)
        yield f"DISAGREES ({found.subject}{where}): {found.detail}"
    elif found.fault:
        name = f"{found.kind.title()} {found.table}"
        yield f"{name} is NOT SOUND at seq {found.fault.seq}: {found.fault.reason}."
    else:
        verdict = "proved" if found.verdict == "proved" else "consistent but unproved"
        size = f"{_count(found.events, 'event')}, {_count(found.deals, 'finished deal')}"
        yield f"{found.kind.title()} {found.table} is {verdict}: {size}."
        yield from (f"  - {caveat.detail}" for caveat in found.caveats)
        yield from (f"  {run}" for run in found.shuffles)


def _tell_summary(summary: Summary) -> str:
    tallies = {
        "proved": summary.proved,
        "sound and not yet closed": summary.in_play,
        "unproved": summary.unproved,
        "not sound": summary.unsound,
    }
    counts = ", ".join(f"{count:,} {name}" for name, count in tallies.items() if count)
    text = f"{_count(summary.tables, 'table')}, {_count(summary.events, 'event')}"
    text += f": {counts}." if counts else "."
    if summary.disagreements:
        return f"{text} {_count(summary.disagreements, 'disagreement')}."
    agree = " Snapshots, listings, ledgers and the operator log agree with the streams."
    return text + agree if summary.of_store and not summary.unsound else text


def _give_up(error: Exception, as_json: bool) -> None:
    if as_json:
        unreadable = {"line": getattr(error, "line", None), "detail": str(error)}
        click.echo(json.dumps({"unreadable": unreadable}))
    click.echo(f"Unreadable: {printable(str(error))}", err=True)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
