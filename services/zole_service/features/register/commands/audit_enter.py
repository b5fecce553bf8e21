"""`zole audit enter`"""

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.eventstore.envelope import History
from zole_service.features.operators.log import OperatorLog
from zole_service.features.register.filling import Filler
from zole_service.features.register.sources import Sources


@click.command("enter")
@click.argument("id", callback=flags.parsed_by(flags.an_id))
@click.option("--kind", default="table", show_default=True, help="What the ID is of.")
@with_store_settings
def command(settings: Settings, id: str, kind: str) -> None:
    """Enter a history that an audit has named as unregistered.

    That happens to one whose entry in the outbox was lost. The act is logged.
    """
    service = existing_service(settings)
    drafters, log = service.get(Sources).all, service.get(OperatorLog)
    if kind not in drafters:
        raise click.UsageError(f"--kind must be one of: {', '.join(drafters)}.")
    if not sum(1 for _ in drafters[kind].drafts(id)):
        raise click.ClickException(f"There is no {kind} {id} with anything to enter.")
    log.record(log.command_line_operator(), "enter_history", **{kind: id})
    service.get(Filler).enter_histories([History(kind, id)])
    click.echo(f"All of {kind} {id} is in the register.")
