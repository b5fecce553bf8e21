"""Which limits a request counts against."""

from flask import Request

from zole_service.http.addresses import client_address
from zole_service.http.authentication import Authenticator
from zole_service.http.callers import Caller
from zole_service.http.limiter import Limit, Limiter
from zole_service.http.operation import Operation
from zole_service.http.settings import HttpSettings
from zole_service.problems import ProblemError


class RateLimits:
    def __init__(
        self, settings: HttpSettings, authenticator: Authenticator, limiter: Limiter
    ) -> None:
        self._settings, self._authenticator, self._limiter = settings, authenticator, limiter
        self._on, self._proxies = settings.rate_limits, settings.trusted_proxies
        self._requests = Limit("requests", settings.requests_per_minute, 60)
        self._address = Limit("requests from one address", settings.address_requests_per_minute, 60)
        self._bad_tokens = Limit("refused tokens", settings.bad_tokens_per_minute, 60)

    def admit(self, request: Request, operation: Operation) -> Caller:
        """The caller, if the operation lets them in and they are within their limits."""
        caller = self._identify(request, operation)
        self._count(request, operation, caller)
        if caller.role == "operator":
            caller.require_scope(*operation.scopes)
        return caller

    def _identify(self, request: Request, operation: Operation) -> Caller:
        """The caller, if the operation lets them in. A refusal counts against their address."""
        authorization = request.environ.get("HTTP_AUTHORIZATION")
        try:
            return self._authenticator.admit(authorization, operation.access)
        except ProblemError as refusal:
            if self._on and operation.is_limited:
                # A 403 tells a guesser that the token was right, so it must be refused like a 401.
                refused = refusal.code in ("invalid_token", "players_only")
                limit = self._bad_tokens if refused else self._requests
                self._limiter.spend(limit, self.address_of(request))
            raise

    def _count(self, request: Request, operation: Operation, caller: Caller) -> None:
        """Refuse a caller who is over a limit."""
        if not (self._on and operation.is_limited):
            return
        if caller.role != "operator":
            self._spend(operation, caller.id, self.address_of(request))
        elif caller.guessable:
            # A person may have chosen this token, so a right guess must look like the wrong ones.
            self._limiter.refuse_if_spent(self._bad_tokens, self.address_of(request))

    def count_refused_ticket(self, request: Request) -> None:
        if self._on:
            self._limiter.spend(self._bad_tokens, self.address_of(request))

    def address_of(self, request: Request) -> str:
        environ = request.environ
        forwarded_for = environ.get("HTTP_X_FORWARDED_FOR", "")
        return client_address(environ.get("REMOTE_ADDR", ""), forwarded_for, self._proxies)

    def _spend(self, operation: Operation, player: str | None, address: str) -> None:
        spend, subject = self._limiter.spend, player or address
        # A player's own limit comes first, so that one flood leaves the rest of a club its share.
        spend(self._requests, subject)
        if player:
            spend(self._address, address)
        if quota := operation.quota:
            spend(Limit(quota.what, getattr(self._settings, quota.setting), quota.seconds), subject)
