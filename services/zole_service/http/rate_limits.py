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
        caller = self._within_limits(request, operation)
        if caller.role == "operator":
            caller.require_scope(*operation.scopes)
        return caller

    def _within_limits(self, request: Request, operation: Operation) -> Caller:
        authorization = request.environ.get("HTTP_AUTHORIZATION")
        if not (self._on and operation.is_limited):
            return self._authenticator.admit(authorization, operation.access)
        address = self.address_of(request)
        try:
            caller = self._authenticator.admit(authorization, operation.access)
        except ProblemError as refusal:
            # A 403 tells a guesser that the token was right, so it must be refused like a 401.
            refused = refusal.code in ("invalid_token", "players_only")
            self._limiter.spend(self._bad_tokens if refused else self._requests, address)
            raise
        if caller.role != "operator":
            self._count(operation, caller.id, address)
        elif caller.guessable:
            # A person may have chosen this token, so a right guess must look like the wrong ones.
            self._limiter.refuse_if_spent(self._bad_tokens, address)
        return caller

    def count_refused_ticket(self, request: Request) -> None:
        if self._on:
            self._limiter.spend(self._bad_tokens, self.address_of(request))

    def address_of(self, request: Request) -> str:
        environ = request.environ
        forwarded_for = environ.get("HTTP_X_FORWARDED_FOR", "")
        return client_address(environ.get("REMOTE_ADDR", ""), forwarded_for, self._proxies)

    def _count(self, operation: Operation, player: str | None, address: str) -> None:
        spend, subject = self._limiter.spend, player or address
        # A player's own limit comes first, so that one flood leaves the rest of a club its share.
        spend(self._requests, subject)
        if player:
            spend(self._address, address)
        if quota := operation.quota:
            spend(Limit(quota.what, getattr(self._settings, quota.setting), quota.seconds), subject)
