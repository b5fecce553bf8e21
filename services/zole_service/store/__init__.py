"""Everything that is kept in Redis. A table's stream is the only truth about it."""
