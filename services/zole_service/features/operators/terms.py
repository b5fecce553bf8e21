"""What the house offers: its rake, and its limits on staked tables and on tournaments."""

from typing import Literal, NamedTuple, TypeAlias

from zole.codec import Json
from zole.rake import Rake
from zole.rules import Rules
from zole_service.http.callers import Caller
from zole_service.problems import ProblemError

Organisers: TypeAlias = Literal["anyone", "logins", "operators"]


class HouseTerms(NamedTuple):
    """None sets no limit. By default there is no rake and no limit."""

    rake_basis_points: int = 0
    rake_cap: int | None = None
    stakes: tuple[int, ...] | None = None
    max_staked_turn_seconds: int | None = None
    max_staked_deals: int | None = None
    organisers: Organisers = "anyone"
    paid_organisers: Organisers = "anyone"

    @property
    def rake(self) -> Rake | None:
        return Rake(self.rake_basis_points, self.rake_cap) if self.rake_basis_points else None

    def shown(self) -> Json:
        limits = {name: value for name, value in self._asdict().items() if "rake_" not in name}
        return {"rake": self.rake and self.rake.shown()} | limits

    def check_table(self, rules: Rules) -> None:
        if not rules.stake:
            return
        if self.stakes is not None and rules.stake not in self.stakes:
            offered = ", ".join(map(str, (0, *self.stakes)))
            detail = f"rules.stake must be one of this service's stakes: {offered}."
            raise ProblemError(422, "stake_not_offered", detail)
        for code, option, asked, most in (
            ("turn_too_long", "turn_seconds", rules.turn_seconds, self.max_staked_turn_seconds),
            ("table_too_long", "deals", rules.deals, self.max_staked_deals),
        ):
            if most is not None and (asked is None or asked > most):
                detail = (
                    f"With a stake, rules.{option} must be set, and at most {most}: that is this "
                    f"service's max_staked_{option}."
                )
                raise ProblemError(422, code, detail)

    def check_organiser(self, caller: Caller, *, is_paid: bool) -> None:
        _require(caller, self.organisers, "a tournament", "organisers")
        if is_paid:
            _require(caller, self.paid_organisers, "a paid tournament", "paid_organisers")


def _require(caller: Caller, allowed: Organisers, what: str, limit: str) -> None:
    if caller.player and (allowed == "operators" or (allowed == "logins" and caller.guest)):
        who = "operators" if allowed == "operators" else "players who have signed in"
        detail = f"Only {who} may organise {what}: this service's {limit} is `{allowed}`."
        raise ProblemError(403, "organisers_only", detail)
