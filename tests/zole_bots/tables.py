"""Games for the bots' tests to look at."""

import random

import zole
import zole_bots

CONTRACTS = ("lielais", "zole", "melnais", "mazais", "galds", "galdins", "rondo")


def preset(hands, talon, seats=3, **rules):
    """A game with these cards, in which seat 0 is forehand."""
    deals = [{"hands": hands, "talon": talon}]
    return zole.Game(seats, first_dealer=seats - 1, preset_deals=deals, **rules)


def at_first_card(contract, seed, seats=3):
    """A one-deal game in this contract, declared by a random player who buries at random."""
    dice = random.Random(seed)
    all_pass = contract if contract in ("galdins", "rondo") else "galds"
    stake = int(contract == "melnais")
    game = zole.Game(seats, seed=seed, deals=1, all_pass=all_pass, stake=stake)
    for _ in range(3 if contract == all_pass else dice.randrange(3)):
        if stake:
            game.look()
        game.bid("pass")
    if contract != all_pass:
        game.bid(contract)
    if contract == "lielais":
        game.bury(*dice.sample(game.hand(), 2))
    return game


def random_card(game, dice):
    return dice.choice([each["card"] for each in game.legal_actions() if each["type"] == "play"])


def played_at_random(contract, seed, seats=3):
    game, dice = at_first_card(contract, seed, seats), random.Random(seed)
    while game.turn is not None:
        game.play(random_card(game, dice))
    return game.last_result


def strict_choice(view, level, **options):
    """A level's move, with a fault raised and not hidden by the fall back to easy."""

    def fail(fault):
        raise fault

    return zole_bots.choose(view, level, on_fault=fail, **options)
