"""A table has news for the operator's push sender."""

from zole_service.app import Service
from zole_service.eventstore.schedule import Duty
from zole_service.features.webhooks.sending import send_webhooks


def run(service: Service, duty: Duty) -> None:
    send_webhooks(service, duty.table, duty.mark)
