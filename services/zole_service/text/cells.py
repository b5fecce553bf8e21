"""Which text a spreadsheet would change as it opens a CSV file, in English, Latvian or Russian."""

import re
import unicodedata

# From twelve digits on, Excel shows a number as 1.23457E+11 and saves it so.
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,10}")
_STARTS = ("=", "+", "-", "@", "'")  # A formula's, and the mark of text, which is taken off.
_CONSTANT = re.compile(r"true|false|patiess|aplams|истина|ложь|#(n/a|н/д|name\?|имя\?|[\w/]+!)")
_NUMBER = re.compile(r"[(\s$€£¥₽]*+[.,]?\d[\d\s.,]*+(e[+-]?\d++)?[\s%$€£¥₽)-]*")
_LOCAL_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dt[\d:.]+")
_AM_OR_PM = re.compile(r"(?<=\d)\s?[ap]m$|(?<=\d)\s[ap]$")
_MONTHS = (
    "january february march april may june july august september october november december "
    "janvāris februāris marts aprīlis maijs jūnijs jūlijs augusts septembris oktobris novembris "
    "decembris январь января февраль февраля марта апрель апреля май мая июнь июня июль июля "
    "августа сентябрь сентября октябрь октября ноябрь ноября декабрь декабря"
)
_MONTH_WORDS = {month[:end] for month in _MONTHS.split() for end in range(3, len(month) + 1)}


def spreadsheet_would_change(text: str) -> bool:
    """Whether it would be run as a formula, or shown otherwise as a number, a date or a constant.

    A plain integer such as 4711 becomes a number too, but reads the same.
    """
    if _PLAIN_INTEGER.fullmatch(text):
        return False
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    return (
        plain.startswith(_STARTS)
        or any(form.fullmatch(plain) for form in (_CONSTANT, _NUMBER, _LOCAL_ISO_TIME))
        or _is_date_or_time(plain)
    )


def _is_date_or_time(text: str) -> bool:
    """Short numbers and perhaps a month's name, as in 1/2, May 1, 12:30 and 5 pm."""
    parts = re.findall(r"\d+|[^\d\s.,:/-]+", _AM_OR_PM.sub("", text))
    numbers = [part for part in parts if part not in _MONTH_WORDS]
    return bool(numbers) and all(part.isdecimal() and len(part) <= 4 for part in numbers)
