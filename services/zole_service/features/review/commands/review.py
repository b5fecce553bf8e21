"""`zole review`"""

import json
from collections.abc import Iterator

import click

from zole.codec import Json
from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.review.env import QueuedReviewEnv
from zole_service.features.review.tasks import make_review
from zole_service.features.tables.ids import TableId


@click.command("review")
@click.argument("table")
@click.argument("deal", type=int)
@click.option("--json", "as_json", is_flag=True, help="Print what the API answers.")
@with_store_settings
def command(settings: Settings, table: TableId, deal: int, as_json: bool) -> None:
    """Review a finished deal: each card against the best play with open hands."""
    review = make_review(
        service_to_read(settings).get(QueuedReviewEnv), TableId(table.strip().lower()), deal
    )
    click.echo(json.dumps(review) if as_json else "\n".join(_tell(review)))


def _tell(review: Json) -> Iterator[str]:
    if not review["reviewed"]:
        yield f"Deal {review['deal']} had no declarer, so its cards have no one best play."
        return
    par, declarer = review["par"], review["declarer"]
    points = "" if par["points"] is None else f"{par['points']} card points and "
    yield f"Deal {review['deal']}: {review['contract']} by seat {declarer}."
    yield f"Best play gives the declarer {points}a payment of {par['payments'][declarer]:+}."
    yield ""
    yield "trick  seat  card  points lost  payment lost  best"
    for card in review["cards"]:
        best = "" if card["card"] in card["best"] else "  " + " ".join(card["best"])
        yield f"{card['trick']:5}  {card['seat']:4}  {card['card']:4}  {_cost(card)}{best}"
    if concession := review["concession"]:
        yield f"{'':5}  {concession['seat']:4}  {'':4}  {_cost(concession)}  (conceded)"


def _cost(move: Json) -> str:
    return f"{move['points_lost'] or '-':>11}  {move['payment_lost'] or '-':>12}"
