"""What a tournament's tables report to it. Reports may come twice, or late."""

from dataclasses import replace

from zole.errors import IllegalError, InvalidError
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.deciding import ending
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.scoring import match_points
from zole.tournaments.state import Round


def record(draft: Draft, report: c.Report) -> None:
    draft.require_venue("online")
    round = draft.tournament.running_round
    if round is None or round.number != report.round or report.table not in round.unfinished:
        return
    table = round.tables[report.table - 1]
    match report:
        case c.RecordIntervention() if report.seq > table.noted_seq:
            where = report.round, report.table, report.seq
            draft.add(e.OperatorIntervened(*where, report.act, report.reason))
        case c.RecordScores() if table.so_far is None or report.deals > table.so_far.deals:
            check_points(report.points, table.entrants)
            draft.add(e.ScoresChanged(report.round, report.table, report.deals, report.points))
        case c.RecordResult():
            _record_result(draft, report, table.entrants)
        case c.WriteOffTable():
            _write_off(draft, round, report.table)
    if not draft.tournament.rounds[-1].unfinished:
        draft.add(e.RoundFinished(round.number))
        if round.number == draft.tournament.regulations.rounds:
            ending.finish(draft, "completed")


def check_points(points: tuple[int, ...], seated: tuple[str, ...]) -> None:
    if len(points) != len(seated):
        detail = f"This table has {len(seated)} seats, and the result has {len(points)} scores."
        raise InvalidError("invalid_result", detail)
    if sum(points) != 0:
        raise InvalidError("invalid_result", f"The points must sum to 0, not to {sum(points)}.")


def _record_result(draft: Draft, result: c.RecordResult, seated: tuple[str, ...]) -> None:
    points = result.points
    check_points(points, seated)
    won = match_points(points, draft.tournament.regulations.match_points)
    finished = e.TableFinished(result.round, result.table, points, won, result.head)
    _finish_table(draft, finished, result.deals, result.took_part)
    for seat in result.absent:
        entrant = draft.tournament.entrant(seated[seat])
        if entrant is not None and entrant.bot is None and entrant.status == "active":
            draft.add(e.PlayerMarkedAbsent(entrant.id))


def _write_off(draft: Draft, round: Round, number: int) -> None:
    if round.phase != "stopped":
        raise IllegalError("not_due", "A table is written off only once its round is stopped.")
    points = (0,) * len(round.tables[number - 1].entrants)
    finished = e.TableFinished(round.number, number, points, match_points(points), None)
    _finish_table(draft, finished, deals=0, took_part=())


def _finish_table(
    draft: Draft, finished: e.TableFinished, deals: int | None, took_part: tuple[int, ...] | None
) -> None:
    if draft.tournament.rules_version > 1:
        won = (0,) * len(finished.points) if deals == 0 else finished.match_points
        finished = replace(finished, match_points=won, deals=deals, took_part=took_part)
    draft.add(finished)
