"""Checking the webhooks' settings at start. They keep nothing that must be rebuilt or erased."""

from zole_service.features.webhooks.receiver import check_webhook_settings
from zole_service.lifecycle import CHECK_SETTINGS

check = CHECK_SETTINGS(check_webhook_settings)
