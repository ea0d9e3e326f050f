"""What Duffel answers."""

from collections.abc import Sequence
from datetime import UTC, datetime

from travelagent.sandbox.flights.airlines import AIRLINES
from travelagent.sandbox.flights.changes import ChangeOffer, ChangeRequest
from travelagent.sandbox.flights.orders import (
    PRICE_GUARANTEE,
    AirlineChange,
    Cancellation,
    Credit,
    Exchange,
    Offer,
    Order,
    OrderChange,
    Payment,
    Search,
    hold_deadline,
    refund_penalty,
)
from travelagent.sandbox.formats.duffel.flights import amount, ends, order_slices, priced, slice_id
from travelagent.sandbox.formats.duffel.services import booked_service
from travelagent.sandbox.wire import Json


def offer_request(search: Search, offers: Sequence[Offer] | None) -> Json:
    payload = {
        "id": f"orq_{search.id}",
        "live_mode": False,
        "created_at": _instant(search.created_at),
        "passengers": search.passengers,
        "slices": [
            {**ends(leg.origin, leg.destination), "departure_date": leg.day}
            for leg in search.query.legs
        ],
    }
    if search.query.cabin:
        payload["cabin_class"] = search.query.cabin
    if offers is not None:
        payload["offers"] = [offer(found) for found in offers]
    return payload


def offer(offer: Offer) -> Json:
    search, holdable = offer.search, offer.fare.family.holdable
    created_at = _instant(search.created_at)
    pay_by = hold_deadline(offer.fare, search.created_at) if holdable else None
    penalty = refund_penalty(offer.fare, offer.price)
    return {
        "id": f"off_{offer.id}",
        "live_mode": False,
        "partial": False,
        "created_at": created_at,
        "updated_at": created_at,
        "expires_at": _instant(search.expires_at),
        **priced(offer.id, offer.fare, offer.price, penalty, search.passengers),
        "total_emissions_kg": str(offer.fare.emissions_kg),
        "payment_requirements": {
            "requires_instant_payment": not holdable,
            **_hold_deadlines(search.created_at, pay_by),
        },
        "passenger_identity_documents_required": offer.fare.needs_passport,
        "supported_passenger_identity_document_types": [
            "passport",
            "known_traveler_number",
            "passenger_redress_number",
        ],
        "supported_loyalty_programmes": [offer.fare.airline],
        "available_services": [],
        "private_fares": [],
    }


def order(order: Order, now: datetime) -> Json:
    cancelled = order.cancellation
    return {
        "id": order.id,
        "live_mode": False,
        "content": "managed",
        "type": "hold" if order.pay_by else "instant",
        "offer_id": f"off_{order.offer_id}",
        "booking_reference": order.locator,
        "created_at": _instant(order.created_at),
        "synced_at": _instant(now),
        **priced(order.offer_id, order.fare, order.price, order.refund_penalty, order.passengers),
        "payment_status": {
            # Also false once a hold has lapsed, which leaves no other trace.
            "awaiting_payment": order.status(now) == "held",
            "paid_at": _instant(order.paid_at),
            **_hold_deadlines(order.created_at, None if order.paid_at else order.pay_by),
        },
        "documents": [
            {"type": "electronic_ticket", "unique_identifier": number, "passenger_ids": [who["id"]]}
            for number, who in zip(order.shown_tickets(now), order.passengers, strict=False)
        ],
        "void_window_ends_at": _instant(order.void_window(now)),
        "available_actions": _actions(order, now),
        "cancellation": cancellation(cancelled) if cancelled else None,
        "cancelled_at": _instant(cancelled.confirmed_at) if cancelled else None,
        "metadata": order.metadata,
        "services": [booked_service(order, service) for service in order.services],
        "changes": [change(made, order) for made in order.changes],
        "airline_initiated_changes": [
            airline_change(made, order) for made in order.airline_changes
        ],
    }


def payment(payment: Payment) -> Json:
    return {
        "id": payment.id,
        "live_mode": False,
        "created_at": _instant(payment.created_at),
        "order_id": payment.order_id,
        "type": "balance",
        "status": payment.status,
        "failure_reason": "payment_declined" if payment.status == "failed" else None,
        "amount": payment.amount.amount,
        "currency": payment.amount.currency,
    }


def cancellation(quote: Cancellation) -> Json:
    credit, account = quote.credit, "awaiting_payment" if quote.of_a_hold else "balance"
    only_credit = None if quote.refund else credit
    return {
        "id": quote.id,
        "live_mode": False,
        "order_id": quote.order_id,
        "created_at": _instant(quote.created_at),
        "expires_at": _instant(quote.expires_at),
        "confirmed_at": _instant(quote.confirmed_at),
        **amount("refund", only_credit.amount if only_credit else quote.refund),
        "refund_to": "airline_credits" if only_credit else account,
        "airline_credits": [_credit(credit, quote)] if credit else [],
    }


def change_request(request: ChangeRequest, order: Order, offers: Sequence[ChangeOffer]) -> Json:
    return {
        "id": f"ocr_{request.id}",
        "live_mode": False,
        "created_at": _instant(request.created_at),
        "updated_at": _instant(request.created_at),
        "order_id": order.id,
        "slices": {
            "remove": [{"slice_id": slice_id(order.offer_id, at)} for at in request.replaced],
            "add": [
                {
                    **ends(leg.origin, leg.destination),
                    "departure_date": leg.day,
                    "cabin_class": request.cabin,
                }
                for leg in request.legs
            ],
        },
        "order_change_offers": [change_offer(found) for found in offers],
    }


def change_offer(offer: ChangeOffer) -> Json:
    return {
        "id": f"oco_{offer.id}",
        "live_mode": False,
        "created_at": _instant(offer.request.created_at),
        "updated_at": _instant(offer.request.created_at),
        "expires_at": _instant(offer.request.expires_at),
        **_exchange(offer.exchange, offer.order),
    }


def change(change: OrderChange, order: Order) -> Json:
    return {
        "id": change.id,
        "live_mode": False,
        "order_id": order.id,
        "created_at": _instant(change.created_at),
        "expires_at": _instant(change.expires_at),
        "confirmed_at": _instant(change.confirmed_at),
        **_exchange(change.exchange, order),
    }


def airline_change(change: AirlineChange, order: Order) -> Json:
    cancelled_at = order.cancellation.confirmed_at if order.cancellation else None
    answered_at = change.accepted_at or change.replaced_at or cancelled_at
    action = "accepted" if change.accepted_at else "changed" if change.replaced_at else "cancelled"
    actions = [*(["accept"] if change.added else []), *_actions(order, change.created_at)]
    return {
        "id": change.id,
        "order_id": order.id,
        "created_at": _instant(change.created_at),
        "updated_at": _instant(answered_at or change.created_at),
        "removed": order_slices(order, [change.position], [change.removed]),
        "added": order_slices(order, [change.position], [change.added]) if change.added else [],
        "action_taken": action if answered_at else None,
        "action_taken_at": _instant(answered_at),
        "available_actions": [] if answered_at else actions,
        "travel_agent_ticket": None,
    }


def _actions(order: Order, now: datetime) -> list[str]:
    changeable = any(order.changeable(at, now) for at in range(len(order.fare.journeys)))
    possible = {"cancel": order.cancellable(now), "change": changeable}
    return [action for action in possible if possible[action]]


def _credit(credit: Credit, quote: Cancellation) -> Json:
    return {
        "id": f"acd_{quote.id.removeprefix('ore_')}",
        "credit_name": f"{AIRLINES[credit.airline].name} flight credit",
        "credit_code": credit.code if quote.confirmed_at else None,
        **amount("credit", credit.amount),
        "issued_on": quote.created_at.date(),
        "expires_at": _instant(credit.expires_at),
    }


def _exchange(exchange: Exchange, order: Order) -> Json:
    return {
        **amount("change_total", exchange.cost),
        **amount("penalty_total", exchange.fee),
        **amount("new_total", exchange.new_total),
        "refund_to": "balance",
        "slices": {
            "remove": order_slices(order, exchange.replaced, exchange.removed),
            "add": order_slices(order, exchange.replaced, exchange.added),
        },
    }


def _hold_deadlines(held_at: datetime, pay_by: datetime | None) -> Json:
    guarantee = min(held_at + PRICE_GUARANTEE, pay_by) if pay_by else None
    return {
        "payment_required_by": _instant(pay_by),
        "price_guarantee_expires_at": _instant(guarantee),
    }


def _instant(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC) if moment else None
