"""Finds trips by a place, an airline, a hotel, a reference, a month or a traveler's name."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.dates import MONTHS

from bookings.models import Booking, Reservation
from travelagent.accounts.models import User

MAX_WORDS = 8
MAX_LENGTH = 100
_REQUEST_KEYS = "city|code|title|cost_code|depart_date|return_date|check_in"
_OFFER_KEYS = "name|city|airline_name|origin|destination"
_JOINING_WORDS = frozenset({"to", "from", "in", "and"})


def words_of(sought: str) -> list[str]:
    words = re.findall(r"\w[\w'-]*", sought.lower())
    return [word for word in words if word not in _JOINING_WORDS] or words


def matching(trips: QuerySet[Booking], sought: str, user: User) -> QuerySet[Booking]:
    """Those in which each word begins some name. Only references that the user may read count."""
    people = user.people_to_book_for()
    parts = Reservation.objects.filter(traveler__in=people).alias(
        offer_text=Cast("offer", TextField()), record_text=Cast("record", TextField())
    )
    trips = trips.alias(request_text=Cast("dialogue", TextField()))
    for word in words_of(sought):
        named = people_named(people, word)
        booked = parts.filter(
            Q(offer_text__iregex=_value_with(word, _OFFER_KEYS))
            | Q(record_text__iregex=_value_with(word, "reference"))
        )
        trips = trips.filter(
            Q(request_text__iregex=_value_with(word, _REQUEST_KEYS) + _or_month(word))
            | Q(traveler__in=named)
            | Q(pk__in=Booking.companions.through.objects.filter(user__in=named).values("booking"))
            | Q(pk__in=booked.values("booking"))
        )
    return trips if words_of(sought) else trips.none()


def people_named(people: QuerySet[User], word: str) -> QuerySet[User]:
    start = f"(^|[ -]){_with_any_accents(word)}"
    return people.filter(
        Q(first_name__iregex=start) | Q(last_name__iregex=start) | Q(email__istartswith=word)
    )


def _value_with(word: str, keys: str) -> str:
    """Values are stored as JSON text, which also holds keys and time zones, such as Chicago's."""
    return f'"({keys})":"([^"]*[ -])?{_with_any_accents(word)}'


def _or_month(word: str) -> str:
    return "".join(
        f'|"(depart_date|return_date|check_in)":"[0-9]+-{number:02}'
        for number, name in MONTHS.items()
        if word in (name.lower(), name.lower()[:3])
    )


def _with_any_accents(word: str) -> str:
    accented = _accented_letters()
    return "".join(
        f"[{letter}{accented[letter]}]" if letter in accented else re.escape(letter)
        for letter in word
    )


@cache
def _accented_letters() -> dict[str, str]:
    """Each plain letter's forms in the Latin-1 and Latin Extended-A blocks."""
    forms: dict[str, str] = defaultdict(str, o="øØ", l="łŁ")
    for letter in map(chr, range(0xC0, 0x180)):
        if (plain := unicodedata.normalize("NFD", letter)[0]).isascii():
            forms[plain.lower()] += letter
    return dict(forms)
