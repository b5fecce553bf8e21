"""Webhooks, with which the operator's push sender wakes apps that are closed."""
