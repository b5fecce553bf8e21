"""Schemas. Those of requests validate; those of answers describe, and tests hold us to them."""
