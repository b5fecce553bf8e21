"""Known cards."""


def preset(forehand, second, third, talon):
    return {"hands": [hand.split() for hand in (forehand, second, third)], "talon": talon.split()}


# Forehand holds the eight highest trumps, and takes every trick.
STRONG_FOREHAND = preset(
    "QC QS QH QD JC JS JH JD", "AD TD KD AC TC AS TS AH", "9D 8D 7D KC 9C KS 9S 9H", "TH KH"
)
EVEN = preset(
    "QC QD JH AD 9D AC KS 9H", "QS JC JD TD 8D TC AS KH", "QH JS KD 7D KC 9C 9S AH", "TS TH"
)
