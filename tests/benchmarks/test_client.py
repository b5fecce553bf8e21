import pytest

from benchmarks.moves.connection import EventStream, Response
from benchmarks.targets import conclude

CHUNKED = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n"


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]


@pytest.mark.parametrize(
    "answer",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nhello",
        CHUNKED + b"2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n",
    ],
)
def test_a_response_is_complete_at_its_last_byte(answer):
    response = Response()
    for byte in bytewise(answer):
        assert not response.is_complete
        response.feed(byte)
    assert (response.status, response.body, response.is_complete) == (200, b"hello", True)


def test_a_stream_counts_only_whole_events_wherever_its_chunks_end():
    stream = EventStream()
    stream.connection_made(None)
    for byte in bytewise(CHUNKED + b"5\r\nid: 1\r\n13\r\n2\ndata: {}\n\nid: 13\n\r\n"):
        stream.data_received(byte)
    assert stream.last_id == 12


@pytest.mark.parametrize(("is_met", "status"), [(True, 0), (False, 1)])
def test_one_miss_fails_a_benchmark(is_met, status):
    with pytest.raises(SystemExit) as exit:
        conclude({"the first": True, "the second": is_met})
    assert exit.value.code == status
