"""The auditable form of events: the hash chain, sealed parts, signatures and receipts."""
