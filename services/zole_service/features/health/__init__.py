"""Probes and metrics, for whatever supervises the service."""
