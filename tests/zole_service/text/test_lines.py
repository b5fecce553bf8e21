import gzip
import io

import pytest

from zole_service.text.lines import BadLineError, numbered_lines

TEXT = '{"name": "Jānis"}\r\n\r\n {"name": "Женя"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_encoding_gives_the_same_lines_and_leaves_the_file_open(encoding, pack):
    file = io.BytesIO(pack(TEXT.encode(encoding)))
    assert list(numbered_lines(file, 99)) == [(1, '{"name": "Jānis"}'), (3, '{"name": "Женя"}')]
    assert not file.closed


@pytest.mark.parametrize(
    ("content", "number", "fault"),
    [
        (b"1\n" + b"2" * 99, 2, "too long"),
        (gzip.compress(b"1\n2\n")[:-4], 3, "cut off"),
        (gzip.compress(b"1\n2\n")[:-8] + bytes(8), 3, "damaged"),
    ],
    ids=["too long", "cut off", "damaged"],
)
def test_a_fault_names_its_line(content, number, fault):
    with pytest.raises(BadLineError) as raised:
        list(numbered_lines(io.BytesIO(content), 99))
    assert (raised.value.number, raised.value.fault) == (number, fault)
