"""Removes a person from other people's bookings, where they approved, helped or were named."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from django.utils.html import escape

from audit.evidence.hashing import PARTIAL_ERASURE
from audit.evidence.report import Json
from audit.log import erase_in_part
from audit.models import BOOKING_PREFIX, NAMING, Chain, Companion, Event
from audit.redaction import redact_recorded
from bookings.cases.lifecycle import DESK_CHAIN
from bookings.core.erased import NOBODY
from bookings.models import (
    Approval,
    Booking,
    Case,
    Consent,
    IdempotentRequest,
    Notice,
    Option,
    Step,
)
from bookings.privacy import names, payloads
from bookings.privacy.personal_words import OWN_WORDS, PersonalWords
from bookings.privacy.trips import ERASED
from travelagent.accounts.models import User
from travelagent.domain.value import Value

Eraser = Callable[[str], str]
Rewrite = Callable[[Any], Any]
"""Erases from a text or from a JSON value."""

POLICY_EVENTS = ("disclosure.", "node.policy_gate", "node.price_check", "node.verify_gate")
"""These hold suppliers' data and the company's own text."""
MAY_NAME_PEOPLE = (
    *NAMING,
    *payloads.TYPED_EVENTS,
    *("approval.decided", "node.collect", "node.gatekeeper", "quote.issued", PARTIAL_ERASURE),
)
"""A name that someone typed is in one of these, whatever other events repeat it."""
SHORTEST_BARE_COMMENT = 20
"""A shorter comment, such as "Approved", is only matched inside quotation marks."""


class Mentions:
    """Create this before erasing the person's own rows, which say what to look for."""

    def __init__(self, person: User, own: Collection[Booking]) -> None:
        """`own` are the trips that are theirs alone, which are erased whole."""
        self._person = person
        addresses = EmailAddress.objects.filter(user=person).values_list("email", flat=True)
        self._addresses = {person.email, person.mailbox, *addresses}
        self._names = _names_of(person)
        self._whole, self._parts = names.whole_forms(self._names), names.parts_of(self._names)
        others = User.objects.exclude(pk=person.pk).only("first_name", "last_name")
        similar = (other.get_full_name() for other in others.iterator())
        self._similar = {name for name in similar if names.parts_of([name]) & self._parts}
        self._took_part = self._chains_taken_part_in()
        candidates = (self._took_part | self._chains_naming()) - {trip.chain for trip in own}
        self._finders = {chain: self._finder_for(chain) for chain in candidates}
        self._named = self._chains_quoting(self._identifying_texts())
        self.chains = sorted(
            (self._named | set(filter(self._concerns, candidates))) - {trip.chain for trip in own}
        )
        self._phrases = self._phrase_pattern()
        trips = Booking.objects.filter(pk__in=self.booking_ids)
        self._personal = {trip.pk: PersonalWords(trip, person) for trip in trips}

    @property
    def booking_ids(self) -> list[str]:
        return [chain.removeprefix(BOOKING_PREFIX) for chain in self.chains if chain != DESK_CHAIN]

    def erase(self, bookings: Iterable[Booking], *, reason: str, actor: User | None) -> None:
        """The caller holds the locks of `bookings`, which are those of `booking_ids`."""
        person = self._person
        Approval.objects.filter(decided_by=person).exclude(comment="").update(comment=ERASED)
        Case.objects.filter(pk__in=self._cases_closed()).update(resolution=ERASED)
        Notice.objects.filter(recipient__in=self._addresses).update(recipient=NOBODY, due_at=None)
        for booking in bookings:
            eraser, personal = self._eraser(booking.chain), self._personal[booking.pk]
            rewrite = partial(_without_either, personal, eraser)
            _erase_from_booking(booking, rewrite)
            if personal.exist:
                _erase_from_offers(booking, personal.from_value)
            for consent in Consent.objects.filter(quote__booking=booking):
                if consent.ticket_names.pop(person.pk, None):
                    consent.save(update_fields=["ticket_names"])
            in_events = partial(self._rewrite, eraser, personal.from_value)
            erase_in_part(booking.chain, in_events, reason=reason, actor=actor)
        eraser = self._eraser(DESK_CHAIN)
        rewrite = partial(payloads.rewrite_texts, rewrite=eraser)
        _erase_from(Notice.objects.filter(booking=None), rewrite, "subject", "text", "html")
        _erase_from(Case.objects.filter(booking=None), rewrite, "summary", "resolution")
        # The log describes rows that are long gone, such as an absence, by their people's names.
        _erase_from(LogEntry.objects.all(), rewrite, "object_repr", "change_message")
        erase_in_part(DESK_CHAIN, partial(self._rewrite, eraser, dict), reason=reason, actor=actor)

    def _chains_taken_part_in(self) -> set[str]:
        """Chains in which the person acted or was a traveler, even if later taken off the trip."""
        person = self._person
        by_id = rf'"(actor|approver|assignee)":{person.pk}[,}}]'
        in_party = rf'"travelers":\[([0-9]+,)*{person.pk}(,|\])|"traveler":\{{"id":{person.pk},'
        found = _events().filter(content__regex=f"{by_id}|{in_party}")
        trips = Booking.objects.filter(Q(traveler=person) | Q(companions=person))
        return _chains_of(found) | {trip.chain for trip in trips.only("pk")}

    def _identifying_texts(self) -> set[str]:
        """Texts that can only refer to this person: unique full names, addresses and phone."""
        unique = {name for name in self._names - self._similar if " " in name}
        return (unique | self._addresses | {self._person.phone}) - {""}

    def _chains_quoting(self, texts: Collection[str]) -> set[str]:
        quoted = Q(*(Q(content__icontains=text) for text in texts), _connector=Q.OR)
        return _chains_of(_events().filter(quoted))

    def _chains_naming(self) -> set[str]:
        """Chains in which someone typed part of the name. SQL cannot compare transliterations."""
        finder, chains = names.NameFinder(self._whole | self._parts), set()
        for event in _events().filter(type__in=MAY_NAME_PEOPLE).iterator(chunk_size=200):
            if event.chain_id not in chains:
                typed = payloads.typed_texts(event.type, event.payload or {})
                if any(any(finder.find(text)) for text in typed):
                    chains.add(event.chain_id)
        # A reason is stored from the moment that it is typed, and audited only with a quote.
        for pk, choices in Booking.objects.values_list("pk", "choices").iterator():
            if any(finder.find(choices.reason)):
                chains.add(f"{BOOKING_PREFIX}{pk}")
        return chains

    def _concerns(self, chain: str) -> bool:
        finder = self._finders[chain]
        return chain in self._took_part or any(any(finder.find(text)) for text in _typed_in(chain))

    def _finder_for(self, chain: str) -> names.NameFinder:
        """A finder that skips any name which could be someone else's.

        In a trip that the person took part in, that means others on the trip. Elsewhere it means
        anyone in the company.
        """
        similar = self._similar
        if chain in self._took_part and chain != DESK_CHAIN:
            trips = _trips_of(chain)
            party = (member for trip in trips for member in trip.party if member != self._person)
            similar = {member.get_full_name() for member in party}
        whole = self._whole - names.whole_forms(similar)
        # A single word of a name is matched only if someone typed it: our own text may use the same
        # word.
        typed = names.NameFinder(self._parts)
        found = [text[start:end] for text in _typed_in(chain) for start, end in typed.find(text)]
        parts = (self._parts & names.parts_of(found)) - names.parts_of(similar)
        stored = [event.payload for event in Event.objects.filter(chain=chain)] if parts else []
        places = names.words_in(payloads.texts_under(payloads.SUPPLIERS_DATA, stored))
        doubtful = {part for part in parts if part in places or names.is_everyday(part)}
        return names.NameFinder(
            whole | (parts - doubtful),
            doubtful=doubtful,
            other_people=names.whole_forms(self._similar | similar) - whole,
        )

    def _cases_closed(self) -> list[int]:
        events = (event for chain in self.chains for event in payloads.readable_events(chain))
        closings = (event["payload"] or {} for event in events if event["type"] == "case.closed")
        return [closing["case"] for closing in closings if closing.get("actor") == self._person.pk]

    def _words_at_the_desk(self) -> Iterator[str]:
        """Travelers were sent them. An e-mail may have each line in a paragraph of its own."""
        for event in (event for chain in self.chains for event in payloads.readable_events(chain)):
            payload = event["payload"] or {}
            is_theirs = payload.get("actor") == self._person.pk
            if is_theirs and event["type"] in ("case.action", "desk.wrote"):
                text = payload.get("text", "")
                yield from filter(str.strip, (text, *text.splitlines()))

    def _phrase_pattern(self) -> re.Pattern[str]:
        """Their comments, their words at the travel desk, their phone and their addresses."""
        approvals = Approval.objects.filter(decided_by=self._person).exclude(comment="")
        phrases = {
            comment if len(comment) >= SHORTEST_BARE_COMMENT else f"“{comment}”"
            for comment in (
                *approvals.values_list("comment", flat=True),
                *self._words_at_the_desk(),
            )
        }
        folded = (" ".join(text.split()) for text in {*phrases, self._person.phone} if text.strip())
        forms = {form for text in folded for form in (text, escape(text))}
        # Also match each form as the audit stored it, with anything like a card number redacted.
        forms |= set(map(redact_recorded, forms))
        # The longest first, and with any white space, since replies fold it.
        longest_first = sorted(forms, key=len, reverse=True)
        choices = [r"\s+".join(map(re.escape, form.split())) for form in longest_first]
        # Not the end or the start of someone else's address.
        addresses = {form for address in self._addresses for form in (address, escape(address))}
        choices += [rf"(?<!\w[.+-]){re.escape(address)}(?![.-]\w)" for address in addresses]
        return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)

    def _eraser(self, chain: str) -> Eraser:
        finder = self._finders.get(chain) or self._finder_for(chain)
        return cache(lambda text: finder.replace(self._phrases.sub(ERASED, text), ERASED))

    def _rewrite(self, eraser: Eraser, first: Rewrite, kind: str, payload: Json) -> Json:
        payload = first(payload)
        if kind.startswith(POLICY_EVENTS):
            return dict(payloads.rewrite_fields(OWN_WORDS, payload, eraser))
        if payload.get("actor") == self._person.pk:
            typed = {name: ERASED for name in ("comment", "text") if payload.get(name)}
            if kind == "case.closed" or "text" in typed:
                typed["summary"] = ERASED
            payload = payload | typed
        return dict(payloads.rewrite_texts(payload, eraser))


def admin_log_about(rows: QuerySet[Any]) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(rows.model)
    ids = [str(pk) for pk in rows.values_list("pk", flat=True)]
    return LogEntry.objects.filter(content_type=kind, object_id__in=ids)


def _events() -> QuerySet[Event]:
    return Event.objects.filter(Q(chain__name__startswith=BOOKING_PREFIX) | Q(chain=DESK_CHAIN))


def _chains_of(events: QuerySet[Event]) -> set[str]:
    return set(events.order_by().values_list("chain", flat=True).distinct())


def _trips_of(chain: str) -> QuerySet[Booking]:
    """The chain's booking, or none for the desk's chain."""
    ids = [] if chain == DESK_CHAIN else [chain.removeprefix(BOOKING_PREFIX)]
    return Booking.objects.filter(pk__in=ids)


def _typed_in(chain: str) -> list[str]:
    texts = [trip.choices.reason for trip in _trips_of(chain)]
    for event in Event.objects.filter(chain=chain).exclude(type__in=POLICY_EVENTS):
        texts += payloads.typed_texts(event.type, event.payload or {})
    return texts


def _names_of(person: User) -> set[str]:
    """Earlier names and those on tickets too, as far as bookings and the admin's log have them."""
    chains = Chain.objects.filter(traveler_id=person.pk)
    logged = admin_log_about(User.objects.filter(pk=person.pk))
    steps = Step.objects.filter(reservation__traveler=person)
    ticketed = (passenger for step in steps for passenger in step.write.passengers)
    given_names = {person.first_name, person.ticket_first_name or person.first_name}
    family_names = {person.last_name, person.ticket_last_name or person.last_name}
    found = {
        *(f"{given} {family}".strip() for given in given_names for family in family_names),
        *(f"{passenger.given_name} {passenger.family_name}" for passenger in ticketed),
        *chains.values_list("traveler_name", flat=True),
        *Companion.objects.filter(person=person).values_list("name", flat=True),
        *logged.values_list("object_repr", flat=True),
    }
    # Someone without a name is shown by their address.
    return {name for name in found if name and "@" not in name and ERASED not in name}


def _without_either(personal: PersonalWords, eraser: Eraser, value: Any) -> Any:
    """Personal words go first, since they are no longer found once a name in them is erased."""
    return payloads.rewrite_texts(personal.from_value(value), eraser)


def _erase_from_booking(booking: Booking, rewrite: Rewrite) -> None:
    _erase_from(booking.messages.all(), rewrite, "text", "parts", "buttons", "pressed")
    _erase_from(booking.notices.all(), rewrite, "subject", "text", "html", "calendar")
    _erase_from(booking.cases.all(), rewrite, "summary", "resolution")
    _erase_from(Approval.objects.filter(quote__booking=booking), rewrite, "comment")
    _erase_from(IdempotentRequest.objects.filter(body__id=str(booking.pk)), rewrite, "body")
    _erase_from(booking.cancellations.all(), rewrite, "remarks")
    _erase_from(booking.place_lookups.all(), rewrite, "text")
    _erase_from(booking.changes.all(), rewrite, "request")
    _erase_from(booking.listings.all(), rewrite, "trip", "query")
    _erase_from(booking.quotes.all(), rewrite, "choices", "terms")
    _erase_from(Step.objects.filter(reservation__booking=booking), rewrite, "detail")
    itself = Booking.objects.filter(pk=booking.pk)
    _erase_from(itself, rewrite, "choices", "dialogue", "remarks", "failure", "pending_reply")


def _erase_from_offers(booking: Booking, rewrite: Rewrite) -> None:
    _erase_from(Option.objects.filter(listing__booking=booking), rewrite, "offer")
    _erase_from(booking.quotes.all(), rewrite, "lines")
    _erase_from(booking.reservations.all(), rewrite, "offer")
    _erase_from(Step.objects.filter(reservation__booking=booking), rewrite, "write")


def _erase_from(rows: QuerySet[Any], rewrite: Rewrite, *fields: str) -> None:
    for row in rows:
        changed = {}
        for name in fields:
            if (erased := _without(getattr(row, name), rewrite)) != getattr(row, name):
                # "[erased]" can be longer than the name that it replaces.
                limit = row._meta.get_field(name).max_length
                changed[name] = erased[:limit] if limit else erased
        if changed:
            rows.filter(pk=row.pk).update(**changed)


def _without(stored: Any, rewrite: Rewrite) -> Any:
    if isinstance(stored, tuple):
        return tuple(_without(item, rewrite) for item in stored)
    if isinstance(stored, Value):
        before = stored.to_json()
        after = rewrite(before)
        return stored if after == before else stored.model_validate(after)
    return rewrite(stored)
