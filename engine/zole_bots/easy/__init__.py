"""The easy bot: rules of thumb, quick enough to move for a player whose clock ran out."""

import random

from zole_bots.easy.bidding import choose_bid, choose_burial
from zole_bots.easy.play import choose_card
from zole_bots.views import Action, View, actions, bid_action, bury_action, play_action


def choose(view: View, seed: int = 0) -> Action:
    """One of the view's legal actions. It looks first, and never concedes or resumes."""
    if looks := actions(view, "look"):
        return looks[0]
    if cuts := actions(view, "cut"):
        return random.Random(seed).choice(cuts)
    if bids := actions(view, "bid"):
        allowed = [bid["contract"] for bid in bids]
        return bid_action(view, choose_bid(view["deal"]["hand"], allowed))
    if actions(view, "bury"):
        return bury_action(view, choose_burial(view["deal"]["hand"]))
    if plays := actions(view, "play"):
        playable = [play["card"] for play in plays]
        return play_action(view, choose_card(view["deal"], view["you"], playable))
    raise ValueError("It is not this seat's turn: the view offers nothing for a bot to do.")
