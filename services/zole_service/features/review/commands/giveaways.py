"""`zole giveaways`"""

import json
import textwrap
from collections.abc import Iterator

import click

from zole.codec import Json
from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.periods import period_flags
from zole_service.cli.progress import Progress
from zole_service.cli.stores import service_to_read
from zole_service.features.review.env import ReviewEnv
from zole_service.features.review.report import make_report, top_of_report
from zole_service.features.review.sample import DEFAULT_DEALS, ReportScope
from zole_service.http.callers import PlayerId
from zole_service.text.printable import printable


@click.command("giveaways")
@click.option("--player", metavar="ID", help="Only this player's tables.")
@period_flags
@click.option(
    "--deals",
    type=click.IntRange(1),
    default=DEFAULT_DEALS,
    show_default=True,
    help="The most deals to review, from the newest tables.",
)
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="The most rows to list."
)
@click.option("--json", "as_json", is_flag=True, help="Print what the API answers.")
@with_store_settings
def command(
    settings: Settings,
    player: PlayerId | None,
    since: int | None,
    until: int | None,
    deals: int,
    limit: int,
    as_json: bool,
) -> None:
    """Report who gave payments away, and to whom. It points at collusion and proves none."""
    env, progress = service_to_read(settings).get(ReviewEnv), Progress("deals")
    if player is not None:
        env.lookup.require(player)
    report = make_report(env, ReportScope(player, since, until, deals), progress.advance)
    report = top_of_report(env, report, limit)
    progress.clear()
    click.echo(json.dumps(report) if as_json else "\n".join(map(printable, _tell(report))))


def _tell(report: Json) -> Iterator[str]:
    yield (
        f"Sample: {report['deals']:,} reviewed deals, and {report['deals_not_reviewed']:,} with no "
        f"declarer. Pairs with enough deals to test: {report['pairs_tested']:,} of "
        f"{report['pair_count']:,}."
    )
    if report["limit_reached"]:
        yield "The sample stopped at --deals."
    if report["unreadable_tables"]:
        yield f"Tables left out as unreadable: {report['unreadable_tables']:,}."
    yield ""
    yield f"{'player':20}  deals  given  a deal   ±95%  name"
    for row in report["players"]:
        totals = f"{row['deals']:5}  {row['given']:5}"
        mean = f"{row['given_per_deal']:6.2f}  {_figure(row['ci95'])}"
        yield f"{row['player']}  {totals}  {mean}  {row['name'] or '-'}"
    yield ""
    yield f"{'giver':20}  {'receiver':20}  deals  given      z  finding"
    for row in report["pairs"]:
        figures = f"{row['deals']:5}  {row['given']:5}  {_figure(row['z'])}"
        yield f"{row['giver']}  {row['receiver']}  {figures}  {row['finding'].replace('_', ' ')}"
    yield ""
    yield from textwrap.wrap(report["caveat"], 80)


def _figure(value: float | None) -> str:
    return f"{'-':>5}" if value is None else f"{value:5.2f}"
