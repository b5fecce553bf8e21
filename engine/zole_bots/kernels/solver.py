"""Questions about a deal with open hands, answered exactly.

`card` is the card that the player on turn is to play, or `ANY` for their best.
"""

from zole_bots.kernels.bits import count, points_in
from zole_bots.kernels.compiling import Record, kernel
from zole_bots.kernels.deal import MAZAIS
from zole_bots.kernels.mazais_search import escapes
from zole_bots.kernels.point_search import rotated, search

ANY = -1


@kernel
def best_grade(memory: Record, deal: Record, card: int, guess: int) -> int:
    """The declarer's row of the payment table after best play. A good guess saves work."""
    if deal.contract == MAZAIS:
        a, b, c, declarer, forced = _from_the_lead(deal, card)
        return 0 if escapes(memory, a, b, c, declarer, forced) else 1
    grade = guess
    while grade > 0 and not _reaches(memory, deal, card, grade):
        grade -= 1
    if grade == guess:
        while grade < 5 and _reaches(memory, deal, card, grade + 1):
            grade += 1
    return grade


@kernel
def best_points(memory: Record, deal: Record, card: int, guess: int) -> int:
    """The declarer's card points after best play for points, the burial included."""
    least, most, target, stride = 0, 120, guess, 4
    while least < most:
        target = min(max(target, least + 1), most)
        bound = points_bound(memory, deal, card, target)
        # Stride away from the guess until the answer is bracketed, then halve the bracket.
        if bound >= target:
            least, target = bound, min(bound + stride, (bound + most + 1) // 2)
        else:
            most, target = bound, max(bound + 1 - stride, (least + bound + 1) // 2)
        stride *= 2
    return least


@kernel
def points_bound(memory: Record, deal: Record, card: int, target: int) -> int:
    """At least `target` exactly when the declarer can reach that many card points."""
    a, b, c, declarer, forced = _from_the_lead(deal, card)
    taken: int = deal.points[deal.declarer]
    return taken + search(memory, a, b, c, declarer, target - taken, 0, forced)


@kernel
def _reaches(memory: Record, deal: Record, card: int, grade: int) -> bool:
    if 1 < grade < 5:
        return points_bound(memory, deal, card, 30 * grade - 29) > 30 * grade - 30
    tricks = deal.tricks[deal.declarer]
    if grade == 1 and tricks:
        return True
    if grade == 5 and tricks < deal.tricks_played:
        return False
    # The first and last rows go by tricks, which can be worth nothing: count each as one more.
    a, b, c, declarer, forced = _from_the_lead(deal, card)
    need = 1 if grade == 1 else points_in(a | b | c) + count(a)
    return search(memory, a, b, c, declarer, need, 1, forced) >= need


@kernel
def _from_the_lead(deal: Record, card: int) -> tuple[int, int, int, int, int]:
    """The position at the start of the trick in hand, with the cards played to it forced."""
    leader = (deal.turn - deal.position + 3) % 3
    a, b, c = rotated(deal.hands[0], deal.hands[1], deal.hands[2], leader)
    forced = 0 if card == ANY else 1 << card
    if deal.position > 0:
        a |= 1 << deal.last_card[leader]
        forced |= 1 << deal.last_card[leader]
    if deal.position > 1:
        b |= 1 << deal.last_card[(leader + 1) % 3]
        forced |= 1 << deal.last_card[(leader + 1) % 3]
    return a, b, c, (deal.declarer - leader + 3) % 3, forced
