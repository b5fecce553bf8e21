"""Webhooks, for the operator's push sender to wake apps that are closed (docs/webhooks.md)."""
