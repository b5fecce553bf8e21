"""The ways in which a credential or an account is refused."""

from zole_service.problems import ProblemError


def unauthorized(code: str, detail: str) -> ProblemError:
    return ProblemError(401, code, detail, headers={"WWW-Authenticate": "Bearer"})


def invalid_token(detail: str = "That token is not valid. Sign in again.") -> ProblemError:
    return unauthorized("invalid_token", detail)


def while_suspended(what: str) -> ProblemError:
    detail = f"You cannot {what} while you are suspended. Ask the operator."
    return ProblemError(403, "player_suspended", detail)
