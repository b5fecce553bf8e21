"""Reading a list of entrants from a CSV file, as a secretary keeps it in a spreadsheet.

The header is found by its words, wherever it is. Nothing is guessed in silence: a row that could be
read in two ways refuses the whole file, with its number as a spreadsheet shows it.
"""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from zole.tournaments.terms import MOST_ENTRANTS
from zole_service.features.tournaments.names import MAX_ENTRANT_NAME_LENGTH, Person
from zole_service.problems import ProblemError
from zole_service.text.names import clean_name

ENCODINGS = ("utf-8", "utf-16", "windows-1257", "windows-1251", "windows-1252")
_SEPARATORS = ";\t,|"
_ROWS_TO_HEADER = 20  # The header is among so many rows that are not empty.
# Headings as `_letters` gives them.
_HEADINGS = {
    "name": "name names fullname playername vardsuzvards uzvardsvards vardsunuzvards namesurname "
    "nameandsurname dalibniekavardsuzvards speletajavardsuzvards фио имяфамилия фамилияимя",
    "person": "player players entrant entrants participant participants dalibnieks dalibnieki "
    "speletajs speletaji участник участники игрок",
    "first": "firstname givenname forename first vards имя",
    "last": "surname lastname familyname last uzvards фамилия",
    "club": "club team klubs komanda клуб команда",
    "town": "town city pilseta novads dzivesvieta город",
}
_COLUMN_OF = {word: column for column, words in _HEADINGS.items() for word in words.split()}
# The columns that make up a name, best first.
_NAME_COLUMNS = (
    ("first", "last"),
    ("name", "last"),
    ("name",),
    ("person",),
    ("first",),
    ("last",),
)
_NUMBER = re.compile(r"\d+[.)]?")
_TOTAL = re.compile(r"(kopā|kopa|total|итого|всего)\b[\W\d]*", re.IGNORECASE)
_ADD_HEADER = "Put a header above the names, such as Name, or Vārds and Uzvārds."


class _Row(NamedTuple):
    number: int
    cells: list[str]


def read_entrants(file: bytes, encoding: str) -> dict[int, Person]:
    """The people by row number, in order. Raises a 422 problem if the list is not clear."""
    text = _decode(file, encoding)
    if "\0" in text:
        raise _not_text(text.count("\n", 0, text.index("\0")) + 1, encoding)
    readings = [_rows(text, separator) for separator in _SEPARATORS]
    headers = [(row, rows) for rows in readings for row in _possible_headers(rows)]
    if headers:
        # Of rows with as many headings, the later is the header and the earlier a title.
        header, rows = max(headers, key=lambda x: (len(_columns(x[0])), x[0].number))
        listed = _under_header(header, rows)
    else:
        listed = _without_header(max(readings, key=lambda rows: sum(len(x.cells) for x in rows)))

    people: dict[int, Person] = {}
    first_rows: dict[Person, int] = {}
    for number, person in listed:
        if (first := first_rows.setdefault(person.folded, number)) != number:
            advice = "Delete one, or tell the two apart in a Club column or in the name."
            raise invalid_row(number, f"{person.name} is in row {first} too. {advice}")
        if len(people) == MOST_ENTRANTS:
            raise invalid_row(number, f"A tournament takes at most {MOST_ENTRANTS} entrants.")
        people[number] = person
    if not people:
        raise ProblemError(422, "invalid_list", "The file has no names.")
    return people


def invalid_row(number: int, fault: str) -> ProblemError:
    return ProblemError(422, "invalid_list", f"Row {number}: {fault}", row=number)


def _decode(file: bytes, encoding: str) -> str:
    try:
        return file.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise _not_text(file.count(b"\n", 0, error.start) + 1, encoding) from None


def _not_text(row: int, encoding: str) -> ProblemError:
    detail = (
        f"Row {row} is not text in {encoding}. Save the file as CSV UTF-8, or name its encoding: "
        "?encoding=windows-1257 for Excel's plain CSV in Latvia, or utf-16 for its Unicode Text."
    )
    return ProblemError(422, "invalid_encoding", detail, row=row)


def _rows(text: str, separator: str) -> list[_Row]:
    """Those that are not empty, with no empty cells at their ends."""
    rows = []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for number, row in enumerate(reader, start=1):
        # A line break is kept, so that a name that an open quote has run together is refused.
        cells = [re.sub(r"[^\S\r\n]+", " ", cell).strip(" \r\n,;") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if any(cell.strip(_SEPARATORS) for cell in cells):
            rows.append(_Row(number, cells))
    return rows


def _letters(text: str) -> str:
    """In lower case, with no accents, spaces or punctuation."""
    return "".join(filter(str.isalpha, normalize("NFD", text.casefold())))


def _columns(row: _Row) -> list[tuple[str, int]]:
    found = ((_COLUMN_OF.get(_letters(cell)), index) for index, cell in enumerate(row.cells))
    return [(column, index) for column, index in found if column]


def _possible_headers(rows: list[_Row]) -> Iterator[_Row]:
    for row in rows[:_ROWS_TO_HEADER]:
        if dict(_columns(row)).keys() - {"club", "town"}:
            yield row
            if len(row.cells) > 1:
                return


def _under_header(header: _Row, rows: list[_Row]) -> Iterator[tuple[int, Person]]:
    columns = dict(_columns(header))
    parts = next(each for each in _NAME_COLUMNS if columns.keys() >= set(each))
    if sum(column in parts for column, _ in _columns(header)) > len(parts):
        raise invalid_row(header.number, "Two columns could hold the name. Keep one of them.")
    if len(parts) == 1 and _may_be_half_a_name(header, columns[parts[0]], rows):
        advice = "Head the two columns First name and Surname, or Vārds and Uzvārds."
        raise invalid_row(header.number, f"The names may go on in the next column. {advice}")
    club = columns.get("club", columns.get("town"))
    for row in rows:
        if row.number <= header.number or row.cells == header.cells or _is_filler(row):
            continue
        if len(row.cells) > len(header.cells):
            raise invalid_row(row.number, "It has more cells than the header has headings.")
        cells = dict(enumerate(row.cells))
        name = " ".join(cells.get(columns[part], "") for part in parts)
        yield row.number, _person(row, name, None if club is None else cells.get(club))


def _may_be_half_a_name(header: _Row, column: int, rows: list[_Row]) -> bool:
    """Whether every name is one word, with another beside it under no heading that is known."""
    if column + 1 in (index for _, index in _columns(header)):
        return False
    below = (row for row in rows if row.number > header.number and not _is_filler(row))
    pairs = [row.cells[column : column + 2] for row in below]
    return bool(pairs) and all(
        len(pair) == 2 and " " not in pair[0] and pair[1].istitle() for pair in pairs
    )


def _without_header(rows: list[_Row]) -> Iterator[tuple[int, Person]]:
    """Only a plain list of names, numbered or not, is clear with no header."""
    rows = [row for row in rows if not _is_filler(row)]
    names = []
    for row in rows:
        texts = [cell for cell in row.cells if cell and not _NUMBER.fullmatch(cell)]
        if len(texts) > 1:
            raise invalid_row(row.number, f"It is not clear which cell is the name. {_ADD_HEADER}")
        names.append(re.sub(r"^\d+[.)] ", "", texts[0]))
    # A title stands apart: by an empty row, by having no number, or by a date or a year.
    traits = [
        (row.number - place, len(row.cells), bool(re.search(r"\d", name)))
        for place, (row, name) in enumerate(zip(rows, names, strict=True))
    ]
    if len(rows) > 2 and len(set(traits[1:])) == 1 and traits[0] != traits[1]:
        raise invalid_row(rows[0].number, f"This may be a title or a name. {_ADD_HEADER}")
    for row, name in zip(rows, names, strict=True):
        yield row.number, _person(row, name, None)


def _is_filler(row: _Row) -> bool:
    """A row that is only numbered, or the count at the foot of the list."""
    return all(not x or _NUMBER.fullmatch(x) or _TOTAL.fullmatch(x) for x in row.cells)


def _person(row: _Row, name: str, club: str | None) -> Person:
    if not _letters(name):
        raise invalid_row(row.number, "It has no name. Fill it in, or delete the row.")
    if found := re.search("^#|[:;?\ufffd]", name):
        detail = f"A name has no '{found[0]}'. Correct it, or delete the row if it is a remark."
        raise invalid_row(row.number, detail)
    try:
        return Person(_cleaned(name), _cleaned(club) if club else None)
    except ValueError as error:
        raise invalid_row(row.number, str(error)) from None


def _cleaned(text: str) -> str:
    return clean_name(normalize("NFC", text), MAX_ENTRANT_NAME_LENGTH)
