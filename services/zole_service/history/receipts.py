"""A receipt: the service's signed word that a table's history once ended in this event."""

from zole_service.history.envelope import Head
from zole_service.history.keyring import SigningKey


def receipt_message(table: str, version: int, head: str) -> bytes:
    return f"zole-receipt-v1\n{table}\n{version}\n{head}".encode()


def issue_receipt(table: str, head: Head, key: SigningKey) -> str:
    """`table.version.head.key.signature`: one word, to keep and to paste."""
    signature = key.sign(receipt_message(table, head.seq, head.hash))
    return f"{table}.{head.seq}.{head.hash}.{key.id}.{signature}"
