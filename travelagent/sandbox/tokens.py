"""Access tokens that expire. Each carries its own expiry, so none is stored."""

from datetime import UTC, datetime, timedelta

from travelagent.sandbox.refusals import Reason, RefusedError


def issue(supplier: str, now: datetime, lifetime: timedelta) -> str:
    return f"{supplier}.{int((now + lifetime).timestamp())}"


def check(supplier: str, token: str) -> None:
    issuer, _, expiry = token.partition(".")
    if issuer != supplier or not (expiry.isascii() and expiry.isdecimal() and len(expiry) < 12):
        raise RefusedError(Reason.UNAUTHORIZED, "The access token is not valid.")
    if int(expiry) <= datetime.now(UTC).timestamp():
        raise RefusedError(Reason.UNAUTHORIZED, "The access token has expired.", code="expired")
