"""The event store: hash-chained histories of any aggregate, and all that follows from an append."""
