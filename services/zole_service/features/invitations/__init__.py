"""Invitations to a waiting table, and what its host may do."""
