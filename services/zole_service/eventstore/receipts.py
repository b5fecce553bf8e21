"""A receipt: the service's signed word that a history once ended in this event."""

import re
from typing import NamedTuple

from zole_service.eventstore.envelope import Head
from zole_service.eventstore.keyring import SigningKey

_RECEIPT = re.compile(
    r"([0-9a-f]{20})\.([1-9][0-9]{0,15})\.([0-9a-f]{64})\.([0-9a-f]{16})\.([0-9a-f]{128})"
)


class Receipt(NamedTuple):
    id: str
    version: int
    head: str
    key: str
    value: str


def receipt_message(id: str, version: int, head: str) -> bytes:
    return f"zole-receipt-v1\n{id}\n{version}\n{head}".encode()


def issue_receipt(id: str, head: Head, key: SigningKey) -> str:
    """`id.version.head.key.signature`: one word, to keep and to paste."""
    signature = key.sign(receipt_message(id, head.seq, head.hash))
    return f"{id}.{head.seq}.{head.hash}.{key.id}.{signature}"


def parse_receipt(text: str) -> Receipt | None:
    """The receipt's parts, unchecked, or None if the text is not one."""
    if (found := _RECEIPT.fullmatch(text)) is None:
        return None
    id, version, head, key, value = found.groups()
    return Receipt(id, int(version), head, key, value)
