"""What may be a name: any visible text in any script, and nothing that changes the text near it."""

import re
from unicodedata import category

MAX_NAME_LENGTH = 40

# Persian, Indic scripts, Mongolian and emoji need these, though they are formatting characters.
_JOINERS = re.compile("[\u200c\u200d\u180e\U000e0020-\U000e007f]")
# Letters, symbols and reserved code points that draw nothing.
_INVISIBLE = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\ufffe\uffff\U0001d159\U000e0000-\U000e0fff]"
)


def clean_name(text: str, longest: int = MAX_NAME_LENGTH) -> str:
    """The name without the spaces around it. Raises ValueError, saying what is wrong.

    >>> clean_name(" Jānis ")
    'Jānis'
    """
    for character in text:
        if category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") and not _JOINERS.match(character):
            raise ValueError(
                f"Must not hold control or formatting characters, such as U+{ord(character):04X}."
            )
    name = text.strip()
    if len(name) > longest:
        raise ValueError(f"Must have at most {longest} characters.")
    if not any(map(_is_visible, name)):
        raise ValueError("Must have at least one visible character.")
    return name


def _is_visible(character: str) -> bool:
    # Unassigned code points count, since emoji are added faster than Python learns of them.
    kind = category(character)
    return kind[0] not in "MZ" and kind != "Cf" and not _INVISIBLE.match(character)
