"""Cancellation terms at suppliers that refund money or nothing, and never give a credit."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from travelagent.domain.money import Money
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, CancellationTerms, Record, Write

ALWAYS = datetime.min.replace(tzinfo=UTC)


def terms_of(
    paid: Money, refund: Money, *, void: bool = False, valid_until: datetime | None = None
) -> CancellationTerms:
    refund = min(refund, paid)
    return CancellationTerms(
        refund=refund, credit=paid * 0, penalty=paid - refund, void=void, valid_until=valid_until
    )


def require_live(call: Call, record: Record | None) -> Record:
    """Refuse to quote for a reservation that is missing or already cancelled."""
    if record is None or not record.status.live:
        call.refuse("nothing_to_cancel", Recovery.PERSON, "The reservation no longer stands.")
    return record


def require_refund(call: Call, refund: Money, write: Write) -> None:
    """These suppliers give no credit, so the refund must cover the write's credit too."""
    least = write.amount + write.credit if write.credit else write.amount
    if least and (refund.currency != least.currency or refund < least):
        detail = f"Cancelling would return {refund} in money, not {least}."
        call.refuse(REFUND_TOO_SMALL, Recovery.PERSON, detail)


@dataclass(frozen=True)
class Tier:
    starts_at: datetime
    penalty: Money | None
    """None when the policy states no penalty, or one that we cannot compute."""


@dataclass(frozen=True)
class CancellationPolicy:
    """A room's cancellation policy. No hotel API gives a quote, or refuses to cancel at a cost."""

    price: Money
    tiers: tuple[Tier, ...]

    @classmethod
    def flat(cls, price: Money, penalty: Money | None) -> "CancellationPolicy":
        return cls(price, (Tier(ALWAYS, penalty),))

    def quote(self, call: Call) -> CancellationTerms:
        now = datetime.now(UTC)
        penalty = self._penalty_at(now)
        if penalty is None:
            detail = "The hotel's policy does not say what cancelling would cost now."
            call.refuse("penalty_unknown", Recovery.PERSON, detail)
        later = (tier.starts_at for tier in self.tiers if tier.starts_at > now)
        worse = min((start for start in later if self._penalty_at(start) != penalty), default=None)
        return terms_of(self.price, self.price - penalty, valid_until=worse)

    def least_refund(self, call: Call) -> Money:
        """The refund if our request arrives as late as this call's deadline allows."""
        penalty = self._penalty_at(datetime.now(UTC) + timedelta(seconds=call.seconds_left))
        return self.price * 0 if penalty is None else self.price - penalty

    def _penalty_at(self, moment: datetime) -> Money | None:
        due = [tier.penalty for tier in self.tiers if tier.starts_at <= moment]
        worst = max(filter(None, due), default=self.price * 0)
        if self.price <= worst:
            return self.price
        return None if None in due else worst
