"""Answers a question about airline credits."""

from bookings.models import AirlineCredit
from travelagent.accounts.models import User

MAX_CREDITS_LISTED = 10


def about_credits(person: User) -> list[str]:
    unused = AirlineCredit.objects.filter(reservation__traveler=person, used_at=None)
    usable = list(unused.exclude(expires_on__lt=person.today))
    if not usable:
        return ["There is no unused airline credit on record."]
    more = len(usable[MAX_CREDITS_LISTED:])
    return [
        *map(_about_credit, usable[:MAX_CREDITS_LISTED]),
        *([f"“Airline credits”, on the home page, lists {more} more."] if more else []),
        "When you book a credit’s airline here, the quote uses it, or says why it does not.",
    ]


def _about_credit(credit: AirlineCredit) -> str:
    expiry = "The airline did not say when it expires."
    if credit.expires_on:
        expiry = f"It expires on {credit.expires_on:%d %b %Y}."
    return f"{credit.name}, {credit.amount}, code {credit.code}. {expiry}"
