"""`zole replicas`"""

from dataclasses import replace

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.operators.log import OperatorLog
from zole_service.redis import layout
from zole_service.redis.durability import REPLICAS_FIELD, online_replicas
from zole_service.redis.protocol import Client


@click.group("replicas")
def command() -> None:
    """The replicas of Redis that moves wait for."""


@command.command("forget")
@with_store_settings
def forget(settings: Settings) -> None:
    """Stop waiting for replicas that are no longer connected. This is logged.

    First make sure that none of them can be promoted, since they will lack later moves. Running
    processes notice at once. A replica that comes back is waited for again.
    """
    service = service_to_read(replace(settings, replicas=0))
    client, log = service.get(Client), service.get(OperatorLog)
    if client.is_cluster:
        raise click.ClickException(
            "A cluster keeps its own list of replicas. Send CLUSTER FORGET to each of its nodes."
        )
    if log.is_migrated:
        log.record(log.command_line_operator(), "forget_replicas")
    else:  # A migration would wait for the replicas that are gone.
        click.echo("The store is not migrated, so this is not in the operator log.", err=True)
    client.hdel(layout.STORE, REPLICAS_FIELD)
    click.echo(f"Moves now wait for the connected replicas: {online_replicas(client.info())}.")
