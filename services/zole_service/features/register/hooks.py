"""The register's part in verifying, rebuilding, backing up and restoring the store."""

import re
from collections.abc import Iterator

import structlog

from zole.terms import Actor
from zole_service.features.register import keys
from zole_service.features.register.checking import HistoryCheck
from zole_service.features.register.entries import OPERATOR_LOG
from zole_service.features.register.register import Register
from zole_service.features.register.repairing import Rederivation
from zole_service.lifecycle import (
    REBUILD,
    RESTORE,
    VERIFY,
    Disagreement,
    KeyGroup,
    OnProgress,
    Rebuilt,
    Stage,
)
from zole_service.parts import Parts
from zole_service.problems import ProblemError
from zole_service.redis.protocol import Client

# After the entries, so that a bundle that is archived during a backup is in one or the other.
ARCHIVED_BUNDLES = KeyGroup(re.escape(keys.ARCHIVED), Stage.FILE_LISTS)

_log = structlog.get_logger()


@VERIFY
def verify(parts: Parts) -> Iterator[Disagreement]:
    register, check = parts.get(Register), HistoryCheck(parts)
    try:
        if any(Rederivation(register, parts.get(Client), check.note).find_differences()):
            yield Disagreement("register", "its tiles or indexes do not follow from its entries")
        if (kept := register.undeclared_loss()) is not None:
            yield Disagreement("register", f"it has lost what followed its first {kept:,} entries")
        findings = list(check.findings())
    except ProblemError as error:
        yield Disagreement("register", error.detail)
        findings = list(check.findings_by_marks())
    for history, detail in findings:
        if history.kind == "table":
            yield Disagreement("register", detail, table=history.id)
        else:
            subject = history.kind if history == OPERATOR_LOG else "register"
            yield Disagreement(subject, f"{history}: {detail}")


@REBUILD
def rebuild(parts: Parts, report: Rebuilt, progress: OnProgress) -> None:
    """A history that is named here keeps its results in the features that are rebuilt later."""
    check = HistoryCheck(parts)
    try:
        Rederivation(parts.get(Register), parts.get(Client), check.note).repair()
        findings = list(check.findings())
    except ProblemError as error:
        report.damaged["register"] = error.detail
        findings = list(check.findings_by_marks())
    for history, detail in findings:
        _log.error("history_disagrees_with_register", history=str(history), finding=detail)
        report.damaged.setdefault(history.id, f"{history}: {detail}")


@RESTORE
def declare_break(parts: Parts, operator: Actor, report: Rebuilt, progress: OnProgress) -> None:
    try:
        Rederivation(parts.get(Register), parts.get(Client)).repair_restored()
    except ProblemError as error:
        report.damaged["register"] = error.detail
