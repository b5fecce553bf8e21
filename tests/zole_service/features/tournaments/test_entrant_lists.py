"""Lists of entrants, as secretaries keep them."""

import pytest

from zole_service.features.tournaments.entrant_lists import read_entrants
from zole_service.problems import ProblemError

NAMES = ["Jānis Bērziņš", "Anna Kalniņa", "Ilze Ozola"]


def read(text, encoding="utf-8"):
    return list(read_entrants(text.encode(encoding), encoding).values())


@pytest.mark.parametrize(
    "text",
    [
        "Jānis Bērziņš\nAnna Kalniņa\nIlze Ozola",
        "name,\nJānis Bērziņš,\nAnna Kalniņa,\nIlze Ozola,\n",
        "1.;Jānis Bērziņš\n2.;Anna Kalniņa\n3.;Ilze Ozola\n4.;\n",
        "1. Jānis Bērziņš\n2. Anna Kalniņa\n3. Ilze Ozola\n",
        "\ufeffname\r\nJānis  Bērziņš \r\n\r\nAnna\xa0Kalniņa\r\nIlze Ozola\r\n",
        "sep=;\nNr.;Vārds, uzvārds\n1;Jānis Bērziņš\n2;Anna Kalniņa\n3;Ilze Ozola\nKopā:;3\n",
        "Dalībnieki;\n;\nUZVĀRDS;VARDS\nBērziņš;Jānis\n;\nKalniņa;Anna\nOzola;Ilze\n",
        "Kauss 2026, 1. posms\nName\tSurname\nJānis\tBērziņš\nAnna\tKalniņa\nIlze\tOzola\n",
        '"First name","Last name"\n"Jānis","Bērziņš"\nAnna, Kalniņa\nIlze,Ozola\n',
        "Name;Paid\nJānis Bērziņš;5,00\nName;Paid\nAnna Kalniņa;\nIlze Ozola;jā\n",
    ],
)
def test_a_list_loads_as_a_clean_one_does(text):
    assert [person.name for person in read(text)] == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1257"])
def test_a_club_tells_namesakes_apart(encoding):
    people = read("Vārds;Uzvārds;Klubs\nJānis;Ozols;Cēsis\nJānis;Ozols;Rīga\n", encoding)
    assert people == [("Jānis Ozols", "Cēsis"), ("Jānis Ozols", "Rīga")]


@pytest.mark.parametrize(
    ("saved", "named"),
    [("windows-1257", "utf-8"), ("utf-16", "utf-8"), ("utf-16", "windows-1257")],
)
def test_a_file_in_another_encoding_is_refused_with_the_cure(saved, named):
    with pytest.raises(ProblemError) as raised:
        read_entrants("Vārds\tUzvārds\r\nJānis\tOzols\r\n".encode(saved), named)
    assert raised.value.code == "invalid_encoding"
    assert saved in raised.value.detail.partition("name its encoding")[2]


@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        ("name\nJānis Ozols\n\njānis  ozols\n", 4, "in row 2 too"),
        ("name;club\nAnna;Rīga\n;Cēsis\n", 3, "no name"),
        ("name,club\nOzols, Jānis,Rīga\n", 2, "more cells"),
        ("Jānis;Ozols\nAnna;Rīga\n", 1, "which cell"),
        ("Kauss 2026\nAnna\nIlze\n", 1, "a title"),
        ("Pavasara kauss\n\nAnna\nIlze\n", 1, "a title"),
        ("Vārds;Uzv.\nAnna;Ozola\n", 1, "next column"),
        ("Vārds, uzvārds;;Klubs\nAnna;Ozola;Rīga\n", 1, "next column"),
        ("name;name\nAnna;Ilze\n", 1, "Two columns"),
        ("name\nAnna\nSagatavoja: Dace\n", 3, "a remark"),
        ("name\nJ?nis\n", 2, "no '?'"),
        ('name\n"Anna\nIlze\n', 2, "one line"),
        (f"name\n{'a' * 61}\n", 2, "at most 60"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_row(text, row, words):
    with pytest.raises(ProblemError) as raised:
        read(text)
    assert raised.value.members == {"row": row}
    assert raised.value.detail.startswith(f"Row {row}: ")
    assert words in raised.value.detail
