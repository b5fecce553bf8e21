"""A table has news for the operator's push sender."""

from zole_service.bootstrap import Service
from zole_service.live.webhooks.sending import send_webhooks
from zole_service.store.duties import Duty


def run(service: Service, duty: Duty) -> None:
    send_webhooks(service, duty.table, duty.mark)
