"""The type of a table's id."""

from typing import NewType

TableId = NewType("TableId", str)
