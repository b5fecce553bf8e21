"""The register's entries for transfers, refusals and limits. Results come from the tables."""

from collections.abc import Iterator

from zole.codec import Json, to_json
from zole_service.features.ledger import events as e
from zole_service.features.ledger.repository import ACCOUNTS, POSTED, Accounts
from zole_service.features.ledger.transfers import player_of
from zole_service.features.operators.log import CORRECTION
from zole_service.features.register.sources import Source


def _entries(_: Accounts, id: str, event: e.Answer | e.LimitsSet) -> Iterator[Json]:
    if isinstance(event, e.LimitsSet):
        yield {"type": "limits_set", "player": id, "limits": to_json(event.limits)}
        return
    kind, chips, account, reference, table, deal, _reason, _terms, act = event.transfer
    known = {"reference": reference, "table": table, "deal": deal}
    about = {name: value for name, value in known.items() if value is not None}
    parties = {"kind": kind, "account": account}
    if isinstance(event, e.TransferRefused):
        own: Json = {"by_account": event.owner} if event.owner else {"player": id}
        yield (
            {"type": "transfer_refused", "amount": chips, "code": event.code, **own}
            | parties
            | about
        )
    elif event.owner:
        if event.is_first and not player_of(account):
            yield {"type": "house_paid", "payer": event.owner, "amount": -chips} | parties | about
    elif act:
        logged = {"action": CORRECTION, "operator": act.operator, "log_seq": act.seq}
        yield (
            {"type": "operator_acted", "player": id, "chips": chips, "log_head": act.hash}
            | logged
            | about
        )
    # A correction with no act is of an earlier format, which entered it from the operator log.
    elif kind != "correction" and not event.transfer.is_result:
        yield {"type": "chips_moved", "player": id, "chips": chips} | parties | about


ACCOUNT_ENTRIES = Source(ACCOUNTS, POSTED | {"transfer_refused", "limits_set"}, _entries)
