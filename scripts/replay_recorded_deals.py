"""`python -m scripts.replay_recorded_deals FILE` checks the engine against deals played elsewhere.

FILE is JSON with a list of `deals`. Each has its `index`, `dealer`, `rules`, `hands`, `talon` and
`actions`, and the `contract`, `declarer`, `tricks` and `payments` that came of them. Payments are
compared only in a deal that is marked `comparable`.
"""

import json

import click

from zole import Game


def differences(deal):
    game = Game(first_dealer=deal["dealer"], preset_deals=[deal], **deal["rules"])
    for step in deal["actions"]:
        game.act(step["action"], step["seat"])
    compared = ["contract", "declarer", "tricks", *["payments"] * deal["comparable"]]
    for name in compared:
        if (found := game.last_result[name]) != deal[name]:
            yield f"Deal {deal['index']}: {name} was recorded as {deal[name]}, and is {found}"


@click.command()
@click.argument("file", type=click.File("rb"))
def main(file):
    deals = json.load(file)["deals"]
    found = [line for deal in deals for line in differences(deal)]
    click.echo("\n".join([*found, f"{len(deals)} deals, {len(found)} differences"]))
    raise SystemExit(1 if found else 0)


if __name__ == "__main__":
    main()
