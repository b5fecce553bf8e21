"""Proof and account: verifying, replaying, finding, exporting and importing histories."""
