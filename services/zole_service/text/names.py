"""What may be a name, a title or a line of chat.

That is any visible text in any script, and nothing that changes the text near it. The invisible
characters that phones add to typed and pasted text are dropped, since nobody could find and delete
them by hand.
"""

import re
from unicodedata import category, normalize

MAX_NAME_LENGTH = 40
_CODE_POINTS_A_CHARACTER = 4  # On average, at most. It bounds what is stored.

# Soft hyphens, direction marks, zero-width spaces, byte-order marks and the object placeholder.
_DROPPED = re.compile("[\xad\u061c\u200b\u200e\u200f\u2060-\u2064\ufeff\ufffc]")
# Phones wrap a pasted name or number in a bidi embedding or isolate, and a selection can begin or
# end inside the wrapping. Any other that is left open is refused, as is a right-to-left override.
_OPENS, _CLOSES = "\u202a\u202b\u202d\u2066\u2067\u2068", "\u202c\u2069"
_WRAPPED = re.compile(f"[{_OPENS}]([^{_OPENS}{_CLOSES}]*)[{_CLOSES}]")
_STRAY_WRAPPING = re.compile(f"^[\u202a\u202b\u2066-\u2068]+|[{_CLOSES}]")
# Formatting characters that Arabic, Persian, Indic scripts, Mongolian and emoji need.
_NEEDED = re.compile("[\u0600-\u0605\u06dd\u070f\u08e2\u180e\u200c\u200d\U000e0020-\U000e007f]")
# Letters, symbols and reserved code points that draw nothing.
_INVISIBLE = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\ufffe\uffff\U0001d159\U000e0000-\U000e0fff]"
)
# The rest of an emoji: what a joiner adds, a variation selector, a keycap, a skin tone or a tag.
_EMOJI_PARTS = re.compile(
    "\u200d[\u2190-\u2bff\U0001f000-\U0001faff]"
    "|[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)


def clean_name(text: str, longest: int = MAX_NAME_LENGTH) -> str:
    """The text without what a phone adds to it. Raises ValueError, saying what is wrong.

    >>> clean_name(" \u200eJānis\\n")
    'Jānis'
    """
    name = _DROPPED.sub("", text).strip()
    for _ in range(2):  # A wrapped message may hold a wrapped name.
        name = _WRAPPED.sub(r"\1", name)
    name = _STRAY_WRAPPING.sub("", name).strip()
    if len(name) > longest * _CODE_POINTS_A_CHARACTER or _length(name) > longest:
        raise ValueError(f"Must have at most {longest} characters.")
    for character in name:
        if category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") and not _NEEDED.match(character):
            raise ValueError(
                "Must be one line with no control or formatting characters, "
                f"such as U+{ord(character):04X}."
            )
    if not any(map(_is_visible, name)):
        raise ValueError("Must have at least one visible character.")
    return name


def _length(text: str) -> int:
    """A letter with its accents counts as one character, and so does a composed emoji."""
    return len(_EMOJI_PARTS.sub("", normalize("NFC", text)))


def _is_visible(character: str) -> bool:
    # Unassigned code points count, since emoji are added faster than Python learns of them.
    kind = category(character)
    return kind[0] not in "MZ" and kind != "Cf" and not _INVISIBLE.match(character)
