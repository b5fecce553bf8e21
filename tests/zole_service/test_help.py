"""What `--help` tells an operator."""

import pytest

from tests.support.histories import run_zole


@pytest.mark.parametrize(
    ("command", "phrases"),
    [
        ("operator house", ["--rake N The percentage", "--stakes TEXT The stakes"]),
        ("rebuild", ["It moves no chip"]),
        ("token create", ["freezing", "renaming", "tournaments, halls and seasons", "downloads"]),
    ],
)
def test_help_says_what_a_command_covers(command, phrases):
    text = " ".join(run_zole(*command.split(), "--help").output.split())
    assert [phrase for phrase in phrases if phrase not in text] == []
