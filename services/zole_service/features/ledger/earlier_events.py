"""The reader of the events that format 2 wrote into wallets, as today's events."""

from zole.codec import EncodedEvent
from zole.instants import parse_instant
from zole_service.features.ledger import events as e
from zole_service.features.ledger.transfers import Transfer, table_account


def read_earlier(stored: EncodedEvent) -> e.AccountEvent | None:
    """None unless it is of a type that is no longer written."""
    data = stored.data
    match stored.type:
        case "chips_moved":
            fields = ("kind", "chips", "account", "reference", "table", "deal", "reason")
            made_at = data["logged_at"] and parse_instant(data["logged_at"])
            return e.TransferPosted(Transfer(*map(data.get, fields)), True, made_at=made_at)  # type: ignore[arg-type]
        case "result_posted":
            account, reference = table_account(data["table"]), f"earlier {data['seq']}"
            result = Transfer("carried_over", data["chips"], account, reference, data["table"])
            return e.TransferPosted(result, is_first=False)
        case "table_settled":
            return e.TableTotalled(data["table"], None, 0, is_final=True)
        case "wallet_opened" | "transfer_barred":
            return e.ReservationEnded("")  # It changes nothing.
    return None
