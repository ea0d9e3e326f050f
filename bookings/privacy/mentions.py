"""Removes a person from other people's bookings, where they approved, helped or were named."""

import re
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from django.utils.html import escape

from audit.evidence.report import Json
from audit.log import erase_in_part
from audit.models import BOOKING_PREFIX, Chain, Event
from audit.redaction import redact_recorded
from bookings.cases import DESK_CHAIN
from bookings.models import Approval, Booking, Case, IdempotentRequest, Notice
from bookings.privacy.trips import ERASED, NOBODY
from travelagent.accounts.models import User

# These hold suppliers' data and our own. A name in them is a city's or a hotel's.
IMPERSONAL = (
    "disclosure.",
    "node.gatekeeper",
    "node.policy_gate",
    "node.price_check",
    "node.verify_gate",
    "write.",
)
SHORTEST_BARE_COMMENT = 20
"""A shorter one, such as "Approved", is only looked for between the quotation marks it got."""


class Mentions:
    """Make it before the person's own rows are erased: they say what to look for."""

    def __init__(self, person: User, own: Collection[Booking]) -> None:
        """`own` are the trips that are theirs alone, which are erased whole."""
        self._person, self._own = person, {each.chain for each in own}
        addresses = EmailAddress.objects.filter(user=person).values_list("email", flat=True)
        self._addresses = {person.email, person.mailbox, *addresses}
        self._names = _names_of(person)
        self.chains = self._find_chains()
        approvals = Approval.objects.filter(decided_by=person).exclude(comment="")
        self._comments = {
            each if len(each) >= SHORTEST_BARE_COMMENT else f"“{each}”"
            for each in approvals.values_list("comment", flat=True)
        }

    @property
    def booking_ids(self) -> list[str]:
        return [each.removeprefix(BOOKING_PREFIX) for each in self.chains if each != DESK_CHAIN]

    def erase(self, bookings: Iterable[Booking], *, reason: str, actor: User | None) -> None:
        """The caller holds the locks of `bookings`, which are those of `booking_ids`."""
        person = self._person
        Approval.objects.filter(decided_by=person).exclude(comment="").update(comment=ERASED)
        Case.objects.filter(pk__in=self._cases_closed()).update(resolution=ERASED)
        Notice.objects.filter(recipient__in=self._addresses).update(recipient=NOBODY, due_at=None)
        for booking in bookings:
            # A traveler with the same name keeps theirs.
            pattern = self._pattern(self._names - {str(each) for each in booking.party})
            _erase_from_booking(booking, pattern)
            erase_in_part(
                booking.chain, partial(self._rewrite, pattern), reason=reason, actor=actor
            )
        pattern = self._pattern(self._names)
        _erase_from(Notice.objects.filter(booking=None), pattern, "subject", "text", "html")
        _erase_from(Case.objects.filter(booking=None), pattern, "resolution")
        # The log describes rows that are long gone, such as an absence, by their people's names.
        _erase_from(LogEntry.objects.all(), pattern, "object_repr", "change_message")
        erase_in_part(DESK_CHAIN, partial(self._rewrite, pattern), reason=reason, actor=actor)

    def _find_chains(self) -> list[str]:
        """Where they had a part, and wherever words that can only mean them appear."""
        person = self._person
        others = User.objects.exclude(pk=person.pk).values_list("first_name", "last_name")
        shared = {f"{first} {last}" for first, last in others}
        telling = {name for name in self._names - shared if " " in name} | self._addresses
        found = Q(content__regex=rf'"(actor|approver|assignee)":{person.pk}[,}}]')
        for words in telling:
            found |= Q(content__icontains=words)
        events = Event.objects.filter(
            Q(chain__name__startswith=BOOKING_PREFIX) | Q(chain=DESK_CHAIN)
        )
        chains = events.filter(found).order_by().values_list("chain", flat=True).distinct()
        took_part = Booking.objects.filter(Q(traveler=person) | Q(companions=person))
        return sorted({*chains, *(each.chain for each in took_part.only("pk"))} - self._own)

    def _cases_closed(self) -> list[int]:
        events = Event.objects.filter(chain__in=self.chains, type="case.closed")
        payloads = (each.payload or {} for each in events)
        return [each["case"] for each in payloads if each.get("actor") == self._person.pk]

    def _pattern(self, names: Collection[str]) -> re.Pattern[str]:
        phrases = {*names, *self._comments, self._person.phone} - self._addresses
        folded = (" ".join(each.split()) for each in phrases if each.strip())
        forms = {form for each in folded for form in (each, escape(each))}
        # Folded or escaped, a text can look to the audit like a number that it must leave out.
        forms |= set(map(redact_recorded, forms))
        # The longest first, and with any white space, since replies fold it.
        choices = [r"\s+".join(map(re.escape, f.split())) for f in sorted(forms, key=len)[::-1]]
        # Not the end or the start of someone else's address.
        addresses = {form for each in self._addresses for form in (each, escape(each))}
        choices += [rf"(?<!\w[.+-]){re.escape(each)}(?![.-]\w)" for each in addresses]
        return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)

    def _rewrite(self, pattern: re.Pattern[str], kind: str, payload: Json) -> Json:
        if kind.startswith(IMPERSONAL):
            return payload
        if payload.get("actor") == self._person.pk:
            typed = {name: ERASED for name in ("comment", "text") if payload.get(name)}
            if kind == "case.closed" or "text" in typed:
                typed["summary"] = ERASED
            payload = payload | typed
        return dict(_without(pattern, payload))


def admin_log_about(rows: QuerySet[Any]) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(rows.model)
    ids = [str(pk) for pk in rows.values_list("pk", flat=True)]
    return LogEntry.objects.filter(content_type=kind, object_id__in=ids)


def _names_of(person: User) -> set[str]:
    """Earlier names too, as far as their own bookings and the admin's log remember them."""
    chains = Chain.objects.filter(traveler_id=person.pk)
    logged = admin_log_about(User.objects.filter(pk=person.pk))
    return {
        str(person),
        *chains.values_list("traveler_name", flat=True),
        *logged.values_list("object_repr", flat=True),
    } - {""}


def _erase_from_booking(booking: Booking, pattern: re.Pattern[str]) -> None:
    _erase_from(booking.messages.all(), pattern, "text")
    _erase_from(booking.notices.all(), pattern, "subject", "text", "html")
    _erase_from(booking.cases.all(), pattern, "summary", "resolution")
    _erase_from(Approval.objects.filter(quote__booking=booking), pattern, "comment")
    _erase_from(IdempotentRequest.objects.filter(body__id=str(booking.pk)), pattern, "body")
    _erase_from(booking.cancellations.all(), pattern, "remarks")
    if booking.setback and booking.setback.detail:
        detail = pattern.sub(ERASED, booking.setback.detail)
        Booking.objects.filter(pk=booking.pk).update(setback=booking.setback.replace(detail=detail))
    tables: list[QuerySet[Any]] = [Booking.objects.filter(pk=booking.pk), booking.quotes.all()]
    for rows in tables:
        for pk, choices in rows.values_list("pk", "choices"):
            if (reason := pattern.sub(ERASED, choices.reason)) != choices.reason:
                rows.filter(pk=pk).update(choices=choices.replace(reason=reason))


def _erase_from(rows: QuerySet[Any], pattern: re.Pattern[str], *fields: str) -> None:
    for row in rows:
        before = {name: getattr(row, name) for name in fields}
        if (after := _without(pattern, before)) != before:
            for name in fields:
                # The mark can be longer than the name that it replaces.
                if limit := row._meta.get_field(name).max_length:
                    after[name] = after[name][:limit]
            rows.filter(pk=row.pk).update(**after)


def _without(pattern: re.Pattern[str], value: Any) -> Any:
    match value:
        case str():
            return pattern.sub(ERASED, value)
        case dict():
            return {name: _without(pattern, item) for name, item in value.items()}
        case list():
            return [_without(pattern, item) for item in value]
    return value
