"""The events of a booking that was ticketed, failed at the hotel and was undone."""

import uuid

from django.db import transaction

from audit.disclosure import NOTICE_VERSION, notice_text
from audit.log import record

TYPED = "New York to London, 9 to 12 February, with a hotel near Paddington"
REQUEST = {"origin": "JFK", "destination": "LHR", "depart": "2027-02-09", "return": "2027-02-12"}
DIGEST = "5b" * 32


@transaction.atomic
def publish_policy(version=1):
    rules = [{"kind": "approval", "flights_above": "1000.00", "currency": "USD"}]
    payload = {"summary": f"Published version {version}.", "version": version, "rules": rules}
    return record("policy", "policy.published", payload)


@transaction.atomic
def record_booking(traveler, *, reference="RZ4K9Q", policy_version=1):
    chain = f"booking:{uuid.uuid4()}"
    for kind, summary, fields in _story(traveler, reference, policy_version):
        actor = traveler if kind in ("message.received", "consent.given") else None
        record(chain, kind, {"summary": summary, **fields}, actor=actor)
    return chain


def _story(traveler, reference, policy_version):
    name = str(traveler)
    notice = {"text": notice_text(), "version": NOTICE_VERSION, "language": "en", "channel": "web"}
    reader = {"name": "built-in parser", "version": "1", "input_tokens": 0, "fallback": False}
    offers = [
        {
            "id": f"off_{number:04}",
            "airline": "BA",
            "cabin": "economy",
            "price": f"{1200 + 17 * number}.00",
        }
        for number in range(12)
    ]
    policy = {"policy_version": policy_version}
    outcome = "The hotel refused, so your ticket was voided. Nothing was charged."
    email = {"to": traveler.email, "subject": "Your trip was not booked", "text": outcome}

    def node(node_name, summary, given, rule, verdict, **more):
        return (
            f"node.{node_name}",
            summary,
            {"input": given, "rule": rule, "verdict": verdict, **more},
        )

    def state(before, after):
        return "state.changed", f"From {before} to {after}.", {"from": before, "to": after}

    def write(step, operation, supplier, status, compensation=False, **result):
        fields = {"step": step, "operation": operation, "supplier": supplier}
        fields["compensation"] = compensation
        return [
            ("write.intended", f"About to send {operation} to {supplier}.", fields),
            ("write.settled", f"{operation}: {status}.", {**fields, "status": status, **result}),
        ]

    return [
        (
            "booking.opened",
            f"{name} opened a booking.",
            {"traveler": {"id": traveler.pk, "name": name}},
        ),
        ("disclosure.shown", "Showed the AI notice.", notice),
        ("message.received", "The traveler wrote.", {"text": TYPED}),
        node(
            "collect",
            "Understood the trip.",
            TYPED,
            "complete",
            {"request": REQUEST},
            reader=reader,
        ),
        state("collecting", "searching"),
        node(
            "policy_gate",
            "All 12 offers are shown.",
            offers,
            "economy only",
            {"hidden": 0},
            **policy,
        ),
        (
            "message.shown",
            "Offered five flights.",
            {"text": "Here are five flights.", "generated": True, "model": "sample-model"},
        ),
        node(
            "gatekeeper",
            "$1,200 of flights is above the $1,000 limit: needs approval.",
            {"flights": "1200.00", "share": 0.75},
            "approval above $1,000",
            "needs_approval",
            **policy,
        ),
        (
            "quote.issued",
            "Quoted $1,850.",
            {"digest": DIGEST, "total": "1850.00", "offers": offers[:1]},
        ),
        ("consent.given", "The traveler confirmed.", {"digest": DIGEST}),
        state("quoted", "awaiting_approval"),
        ("approval.requested", "Asked the manager.", {"digest": DIGEST}),
        ("approval.decided", "The manager approved.", {"digest": DIGEST, "decision": "approve"}),
        state("awaiting_approval", "booking"),
        *write(1, "payment.authorize", "stripe", "done"),
        *write(2, "flight.ticket", "duffel", "done", reference=reference),
        *write(3, "hotel.book", "liteapi", "refused", code="sold_out"),
        state("booking", "rolling_back"),
        *write(4, "flight.cancel", "duffel", "in_doubt", compensation=True),
        ("write.looked_up", "The airline shows the ticket as voided.", {"step": 4}),
        *write(5, "payment.release", "stripe", "done", compensation=True),
        state("rolling_back", "rolled_back"),
        ("message.shown", "Told the traveler the outcome.", {"text": outcome, "generated": False}),
        ("email.queued", "Queued an e-mail.", {**email, "html": f"<p>{outcome}</p>"}),
        ("email.sent", "Sent the e-mail.", {"to": traveler.email}),
    ]
