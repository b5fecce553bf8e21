"""Why the stored register cannot be read."""

from zole_service.problems import ProblemError


class DamagedRegisterError(ProblemError):
    def __init__(self, finding: str) -> None:
        detail = f"The register is damaged: {finding}. The operator must run `zole rebuild`."
        super().__init__(503, "register_damaged", detail)
        self.finding = finding
