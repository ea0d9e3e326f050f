"""A person's copy of what is held about them."""

from contextlib import suppress

from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import ValidationError

from audit.evidence.report import Json
from bookings.core.states import ASKED_BY_TRAVELERS
from bookings.engine.access import may_act
from bookings.engine.visibility import Withheld, codes_of
from bookings.models import Approval, Booking, Case, Message, Notice, Quote, Reservation
from bookings.privacy import trail
from bookings.privacy.payloads import TYPED_EVENTS, readable_events, rewrite_texts
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Record

PROFILE = (
    "email",
    *User.TICKET_FIELDS,
    "ticket_first_name",
    "ticket_last_name",
    "contact_email",
    "home_airport",
    "time_zone",
    "locale",
    *User.PREFERENCE_FIELDS,
    "sso_issuer",
    "sso_subject",
    "date_joined",
    "last_login",
)


def export_own_data(person: User) -> Json:
    """For DjangoJSONEncoder. It holds no password, token, whole document number or others' mail."""
    trail.log("data.downloaded", "downloaded their data", person_id=person.pk, actor=person)
    decided = Approval.objects.filter(decided_by=person).order_by("decided_at")
    emails = Notice.objects.filter(recipient=person.email).order_by("pk")
    trips = Booking.objects.filter(Q(traveler=person) | Q(pk__in=person.shared_bookings.all()))
    documents = person.readable_documents
    involved = Q(pk__in=trips) | Q(pk__in=emails.values("booking"))
    involved |= Q(pk__in=decided.values("quote__booking"))
    withheld = _withheld_from(person, Booking.objects.filter(involved))
    data: Json = {
        "format": "travelagent.own-data",
        "exported_at": timezone.now(),
        "profile": {
            **{name: getattr(person, name) for name in PROFILE},
            "manager": str(person.manager) if person.manager else None,
            "traveler_groups": [group.name for group in person.traveler_groups.all()],
            "roles": [group.name for group in person.groups.all()],
            "arrangers": [str(arranger) for arranger in person.arrangers.order_by("pk")],
            "arranges_for": [str(other) for other in person.arranges_for.order_by("pk")],
            "guests": [str(guest) for guest in person.guests.order_by("pk")],
        },
        "documents": documents.masked().to_json() if documents else "held, but no key opens them",
        "has_accessibility_needs": documents and bool(documents.needs),
        "api_tokens": list(person.api_tokens.values("name", "created_at")),
        "absences": list(person.absences.values("first_day", "last_day")),
        "trips": [_trip(trip, person) for trip in trips.order_by("created_at")],
        "approvals_decided": list(decided.values("decision", "comment", "decided_at")),
        "emails": list(emails.values("subject", "text", "created_at", "sent_at")),
    }
    for section in ("trips", "approvals_decided", "emails"):
        data[section] = rewrite_texts(data[section], withheld.from_text)
    return data


def _withheld_from(person: User, bookings: QuerySet[Booking]) -> Withheld:
    """Everyone else's codes, even those that an arranger or the desk may read on a page.

    A file leaves the product, and stays readable after a mandate or a role has ended.
    """
    parts = [part for booking in bookings for part in booking.all_reservations()]
    own_ids = {
        part.record.id for part in parts if part.record and part.traveler_id in (person.pk, None)
    }
    cases = Case.objects.filter(Q(booking__in=bookings) | Q(booking=None))
    records = [part.record for part in parts if part.record]
    records += [case.record for case in cases if case.record]
    # Earlier messages quote a record as it then was, with a ticket that has since been reissued.
    for booking in bookings:
        for event in readable_events(booking.chain):
            with suppress(KeyError, TypeError, ValidationError):
                records.append(Record.model_validate(event["payload"]["record"]))
    own = {code for record in records if record.id in own_ids for code in codes_of(record)}
    others = {code for record in records for code in (record.id, *codes_of(record))}
    return Withheld(codes=frozenset(others - own - own_ids))


def _trip(booking: Booking, person: User) -> Json:
    """Without the reservations of those who travel with them, which hold their details."""
    own = (part for part in booking.all_reservations() if part.traveler_id in (person.pk, None))
    is_shared = len(booking.party) > 1 or booking.arranger_id is not None
    reads_personal = may_act(person, booking)
    readable = frozenset([person.pk]) if is_shared else None
    withheld = Withheld(readable=readable, reads_personal=reads_personal)
    others_words = Q(kind__in=ASKED_BY_TRAVELERS) & ~Q(reservation__traveler=person)
    cases = booking.cases.all() if reads_personal else booking.cases.exclude(others_words)
    return {
        "id": booking.pk,
        "state": booking.state,
        "created_at": booking.created_at,
        "request": withheld.from_request(booking.request).to_json(),
        "unused": list(booking.dialogue.unused) if reads_personal else [],
        "remarks": [remark.to_json() for remark in booking.remarks if reads_personal],
        "choices": booking.choices.to_json(),
        "messages": [_message(message, withheld) for message in booking.messages.all()],
        "quotes": [_quote(quote) for quote in booking.quotes.select_related("consent", "approval")],
        "reservations": [_reservation(part) for part in own],
        "cases": list(cases.values("kind", "summary", "opened_at", "closed_at")),
        "history": [
            {
                "at": event["at"],
                "type": event["type"],
                "summary": _summary(event, person, withheld),
            }
            for event in readable_events(booking.chain)
        ],
    }


def _message(message: Message, withheld: Withheld) -> Json:
    return {
        "speaker": message.speaker,
        "text": "\n".join(withheld.lines_of(message)) or None,
        "generated": message.generated,
        "created_at": message.created_at,
    }


def _summary(event: Json, person: User, withheld: Withheld) -> str | None:
    """None of an e-mail to someone else, or of words that `_message` may have withheld."""
    payload = event["payload"] or {}
    to_another = event["type"] == "email.queued" and payload.get("to") != person.mailbox
    is_filtered = withheld.readable is not None and event["type"] == "message.shown"
    is_typed = event["type"] in (*TYPED_EVENTS, "case.closed")
    if to_another or is_filtered or (is_typed and not withheld.reads_personal):
        return None
    return payload.get("summary")


def _quote(quote: Quote) -> Json:
    approval = getattr(quote, "approval", None)
    return {
        "created_at": quote.created_at,
        "offers": [line.offer.facts() for line in quote.lines],
        "total": quote.total.to_json(),
        "terms": quote.terms,
        "policy": quote.verdict.to_json(),
        "choices": quote.choices.to_json(),
        "consented_at": quote.consent.given_at if quote.is_consented else None,
        "approval": approval and {"decision": approval.decision, "comment": approval.comment},
    }


def _reservation(reservation: Reservation) -> Json:
    sent = dict.fromkeys(
        passenger for step in reservation.steps.all() for passenger in step.write.passengers
    )
    return {
        "kind": reservation.kind,
        "supplier": reservation.supplier,
        "offer": reservation.offer.facts() if reservation.offer else None,
        "record": reservation.record.to_json() if reservation.record else None,
        "sent_to_supplier": [passenger.to_json() for passenger in sent],
    }
