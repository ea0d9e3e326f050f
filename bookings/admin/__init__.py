from bookings.admin import (
    absences,
    airline_credits,
    bookings,
    card,
    cases,
    faq,
    fare_codes,
    offices,
    privacy,
)

__all__ = [
    "absences",
    "airline_credits",
    "bookings",
    "card",
    "cases",
    "faq",
    "fare_codes",
    "offices",
    "privacy",
]
