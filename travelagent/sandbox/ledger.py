"""The suppliers' own records, in one vocabulary, for judging what an agent did."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from travelagent.domain.money import Money
from travelagent.sandbox.flights.orders import Order, Passenger, Payment
from travelagent.sandbox.flights.pnrs import Pnr
from travelagent.sandbox.flights.services import Service
from travelagent.sandbox.flights.timetable import Flight
from travelagent.sandbox.hotels.desk import Reservation
from travelagent.sandbox.payments import CardPayment
from travelagent.sandbox.store import Row

Entry = dict[str, Any]

REMARK = re.compile(r"TRIP (\S+) REF (\S+)")


def flight_entry(order: Order, payments: Iterable[Payment], now: datetime) -> Entry:
    statuses = [payment.status for payment in payments]
    bought_nothing = not order.paid_at and {"succeeded", "unrecorded"}.intersection(statuses)
    penalty = order.price if bought_nothing else order.penalty
    credit = order.cancellation.credit if order.cancellation else None
    credited = credit.amount if credit else order.price * 0
    restored = min(credited, order.paid_by_credit)
    in_money = order.replace(price=order.price - order.paid_by_credit)
    return {
        **_ticket_entry(in_money, penalty, order.metadata, now),
        "tickets": list(order.shown_tickets(now)),
        "payments": statuses,
        "reference": order.locator,
        "name": order.fare.name,
        "supplier": "duffel",
        "flights": [_flight(flight) for flight in order.fare.flights],
        "passengers": [
            f"{passenger['family_name']}/{passenger['given_name']}"
            for passenger in order.passengers
        ],
        "documents": [kind for passenger in order.passengers for kind in _documents(passenger)],
        "extras": [
            _extra(order, service) for service in order.services for _ in range(service.quantity)
        ],
        "changes": len(order.changes),
        "credit": str((credited - restored).amount),
        "paid_by_credit": str(order.paid_by_credit.amount),
        "credit_restored": str(restored.amount),
        "segments": [
            "UN" if position in order.grounded else "HK"
            for position, journey in enumerate(order.fare.journeys)
            for _ in journey
        ],
    }


def pnr_entry(pnr: Pnr, now: datetime) -> Entry:
    return {
        **_ticket_entry(pnr, pnr.penalty, names_in(pnr.remarks), now),
        "tickets": list(pnr.tickets),
        "name": pnr.fare.name,
        "supplier": pnr.system,
        "flights": [_flight(leg.moved(pnr.delay(at))) for at, leg in enumerate(pnr.fare.flights)],
        "extras": [],
        "changes": 0,
        "credit": str((pnr.price * 0).amount),
        "segments": pnr.segment_statuses(now),
    }


def names_in(remarks: Iterable[str]) -> dict[str, str]:
    """The booking and the reference that a PNR's remarks name."""
    for match in filter(None, map(REMARK.fullmatch, remarks)):
        return {"booking": match[1].lower(), "reference": f"{match[1]}:{match[2]}".lower()}
    return {}


def hotel_entry(reservation: Reservation) -> Entry:
    ours = reservation.our_reference
    names = names_in(reservation.remarks)
    if ours:
        names = {"booking": ours.partition(":")[0], "reference": ours}
    return {
        **_entry(reservation, reservation.offer.price, reservation.penalty, names),
        "status": "cancelled" if reservation.cancelled_at else "booked",
        "name": reservation.offer.rate.hotel.name,
        "supplier": reservation.supplier,
        "check_in": str(reservation.offer.rate.stay.check_in),
        "check_out": str(reservation.offer.rate.stay.check_out),
    }


def payment_entry(payment: CardPayment, now: datetime) -> Entry:
    amount = Money.from_minor_units(payment.captured or payment.amount, payment.currency)
    all_refunded = payment.captured and payment.refunded == payment.captured
    return {
        **_entry(payment, amount, amount * 0, payment.metadata),
        "status": "refunded" if all_refunded else payment.at(now).state.value,
        "refunded": str(Money.from_minor_units(payment.refunded, payment.currency).amount),
    }


def _documents(passenger: Passenger) -> list[str]:
    accounts = passenger["loyalty_programme_accounts"]
    kinds = [document["type"] for document in passenger["identity_documents"]]
    return [*kinds, *(f"loyalty {account['airline_iata_code']}" for account in accounts)]


def _extra(order: Order, service: Service) -> Entry:
    extra = service.as_extra(order.fare)
    return {"kind": extra.kind.value, "name": extra.name}


def _flight(flight: Flight) -> str:
    return f"{flight.airline}{flight.number} {flight.local_departure:%Y-%m-%dT%H:%M}"


def _ticket_entry(sale: Order | Pnr, penalty: Money, names: dict[str, str], now: datetime) -> Entry:
    """A forfeited balance was paid like the rest, and does not come back in a cancellation."""
    status, forfeited = sale.status(now), sale.forfeited or sale.price * 0
    kept = penalty if status == "ticketed" else penalty + forfeited
    return {
        **_entry(sale, sale.price + forfeited, kept, names),
        "status": status,
        "forfeited": str(forfeited.amount),
    }


def _entry(row: Row, amount: Money, penalty: Money, names: dict[str, str]) -> Entry:
    return {
        "id": row.id,
        "reference": row.id,
        "amount": str(amount.amount),
        "currency": amount.currency,
        "penalty": str(penalty.amount),
        "booking": names.get("booking"),
        "our_reference": names.get("reference"),
        "created_at": row.created_at.isoformat(),
    }
