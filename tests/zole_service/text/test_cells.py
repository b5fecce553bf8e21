import csv

import pytest

from zole_service.text.printable import as_csv

CHANGED = {
    "formulas": ["=1+1", "+371", "-1+1", "@SUM(A1)", " -2", "＝1", "'quoted"],
    "numbers": [".5", "1.50", "1,5", "1e5", "1E-5", "007", "-0", " 4711", "1 000", "４７", "12."],
    "long numbers": ["123456789012", "12345678901234567890", "12345678901234567e12"],
    "amounts": ["5%", "$5", "5 €", "(5)"],
    "dates": ["May 1", "1/2", "1-2", "1 1/2", "2027-01-05", "5.1.2027", "SEPT2", "1-Mar", "1 мая"],
    "times": ["12:30", "5 pm", "5 p", "2027-01-05 18:00", "2027-01-05T18:00:00"],
    "constants": ["TRUE", "false", "#N/A", "#DIV/0!"],
}
LEFT_ALONE = [
    *("4711", "0", "-5", "12345678901", "", "...", "May", "Maria 2", "3 musketieri", "12a", "e5"),
    *("INV-2027-01", "2027-000123", "#4711", "true story", "a=b", "Jānis", "pi_3N1e5"),
    *("7f3a9c1e5b2d4068a1c3", "1234567890123456789a", "12345678dec123456789"),
    *("2027-01-05T18:00:02.120Z", "2027-01-05T20:00:02.120+02:00", "2027-01-05T13:00:02.120-05:00"),
]


def written(text):
    _, (cell, number) = csv.reader(b"".join(as_csv("ab", [[text, -4.5]])).decode().splitlines())
    assert number == "-4.5"
    return cell


@pytest.mark.parametrize("text", [text for texts in CHANGED.values() for text in texts])
def test_what_a_spreadsheet_would_change_is_marked_as_text(text):
    assert written(text) == f"'{text}"


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_other_text_is_written_as_it_is(text):
    assert written(text) == text
