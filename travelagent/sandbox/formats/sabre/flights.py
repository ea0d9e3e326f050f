"""Sabre's flight calls, from shopping to refunds."""

from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal

from travelagent.domain.offers import Cabin
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.fares import Leg, Query
from travelagent.sandbox.flights.gds import FlightKey, GdsDesk
from travelagent.sandbox.flights.orders import Offer
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.formats.sabre import bookings, itineraries, requests, shopping
from travelagent.sandbox.formats.sabre.bookings import SYSTEM, bad_request, coded, failure
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Json

CABINS = {code: cabin for cabin, code in itineraries.CABIN_CODES.items()} | {
    "J": Cabin.BUSINESS,
    "P": Cabin.FIRST,
}
NO_SEAT = "UNABLE_TO_BOOK_FLIGHTS_WRONG_STATUS_CODE"
NO_FARE = "UNABLE_TO_PRICE_FLIGHTS_NO_FARES_VALID"


class Flights:
    def __init__(self, desk: GdsDesk) -> None:
        self._desk = desk

    def shop(self, body: shopping.Search, ctx: Context) -> Json:
        shop, wishes = body.shop, body.shop.travel_preferences
        legs = tuple(
            Leg(
                leg.origin_location.location_code,
                leg.destination_location.location_code,
                leg.departure_date_time.date(),
            )
            for leg in shop.origin_destination_information
        )
        cabin = CABINS[wishes.cabin_pref[0].cabin] if wishes.cabin_pref else None
        travelers = shop.traveler_info_summary
        query = Query(legs, travelers.party.quantity, cabin, wishes.max_stops_quantity)
        if offers := self._desk.search(query, ctx):
            return itineraries.grouped(offers, travelers, shop.extensions.most_itineraries)
        return itineraries.no_result("NO FLIGHT SCHEDULES FOR QUALIFIERS USED")

    def revalidate(self, body: shopping.Revalidation, ctx: Context) -> Json:
        legs, travelers = body.shop.origin_destination_information, body.shop.traveler_info_summary
        flights = [flight for leg in legs for flight in leg.extensions.flight]
        keys = [flight.key for flight in flights]
        classes = {flight.class_of_service for flight in flights}
        try:
            offer = self._price(keys, classes, travelers.party.quantity, ctx)
        except RefusedError as refusal:
            sold_out = refusal.reason is Reason.OFFER_GONE
            why = "NO AVAILABLE FLIGHT SCHEDULES" if sold_out else "NO FARE FOR CLASS USED"
            return itineraries.no_result(why)
        return itineraries.grouped([offer], travelers, 1)

    def create(
        self, body: requests.CreateBooking, wanted: requests.FlightDetails, ctx: Context
    ) -> Json:
        details, limit = bookings.details_of(body), _time_limit(body.agency, ctx)
        keys = [
            (
                flight.airline_code,
                flight.flight_number,
                flight.from_airport_code,
                flight.departure_date,
            )
            for flight in wanted.flights
        ]
        classes = {flight.booking_class for flight in wanted.flights}
        with coded(NO_FARE, OFFER_GONE=NO_SEAT):
            offer = self._price(keys, classes, len(body.travelers), ctx)
        answer = ctx.injected(Kind.SEGMENT_STATUS)
        if answer and answer.code in wanted.halt_on_flight_status_codes:
            raise failure(NO_SEAT, f"A segment came back {answer.code}.")
        _check_pricing(wanted.flight_pricing[0], offer)
        remarks = [remark.text for remark in body.remarks]
        pnr = self._desk.sell(
            SYSTEM, offer, ctx, remarks=remarks, time_limit=limit, details=details
        )
        return {"confirmationId": pnr.id, "booking": bookings.booking(pnr, ctx.now)}

    def get(self, body: requests.GetBooking, ctx: Context) -> Json:
        return bookings.booking(self._desk.retrieve(SYSTEM, body.confirmation_id, ctx), ctx.now)

    def fulfill(self, body: requests.Fulfill, ctx: Context) -> Json:
        pnr = self._desk.retrieve(SYSTEM, body.confirmation_id)
        payment = body.fulfillments[0].payment
        if payment is None:
            raise failure("PAYMENT_REQUIRED", "There is no form of payment.")
        if payment.primary_form_of_payment > len(body.forms_of_payment):
            raise bad_request("PAYMENT_INDEX_OUT_OF_BOUNDS", "There is no such form of payment.")
        if not body.designate_printers:
            raise failure("PRINTER_NOT_ASSIGNED", "No ticket printer is designated.")
        if not all(traveler["identityDocuments"] for traveler in pnr.details["travelers"]):
            raise failure("SECURE_FLIGHT_PASSENGER_DATA_MISSING", "Secure Flight data is missing.")
        with coded(
            "AIR_TICKET_VALIDATING_AIRLINE_MISSING",
            ALREADY_PAID="BOOKING_FULFILLED",
            HOLD_LAPSED="FLIGHT_NOT_FOUND",
            PRICE_CHANGED="PRICE_MISMATCH",
        ):
            ticketed = self._desk.ticket(pnr, ctx, accept_higher_fare=body.accept_price_changes)
        shown = ("number", "date", "payment", "ticketStatusName", "ticketStatusCode")
        reply: Json = {
            "tickets": [
                {"isCommitted": True, **{name: ticket[name] for name in shown}}
                for ticket in bookings.tickets(ticketed)
            ]
        }
        if ticketed.price != pnr.price:
            description = f"The new total price is {ticketed.price.amount}."
            reply["warnings"] = [
                {
                    "category": "PROCESSING_WARNING",
                    "type": "PRICE_CHANGE",
                    "description": description,
                }
            ]
        return reply

    def check(self, body: requests.CheckTickets, ctx: Context) -> Json:
        pnr = self._holder(body.confirmation_id, [ticket.number for ticket in body.tickets])
        with coded("UNABLE_TO_CHECK_TICKET"):
            ctx.refuse_if_armed(Reason.NOT_CANCELLABLE, "The ticket could not be checked.")
        quote = self._desk.refund_quote(pnr) if pnr.ticket_status == "issued" else None
        terms = {
            "isVoidable": pnr.voidable(ctx.now),
            "isRefundable": quote is not None,
            "isAutomatedRefundsEligible": quote is not None,
        }
        tickets: list[Json] = [{"number": number, **terms} for number in pnr.tickets]
        if quote is not None:
            for ticket, share in zip(tickets, bookings.shares(quote, pnr), strict=True):
                ticket["refundTotals"] = bookings.totals(share)
        return {"tickets": tickets}

    def void(self, body: requests.VoidTickets, ctx: Context) -> Json:
        pnr = self._holder(body.confirmation_id, body.tickets)
        with coded("UNABLE_TO_VOID_TICKET"):
            return {"voidedTickets": self._desk.void(pnr, ctx).tickets}

    def refund(self, body: requests.RefundTickets, ctx: Context) -> Json:
        pnr = self._holder(body.confirmation_id, [ticket.number for ticket in body.tickets])
        with coded("UNABLE_TO_REFUND_TICKET"):
            return {"refundedTickets": self._desk.refund(pnr, ctx).tickets}

    def cancel(self, body: requests.CancelBooking, ctx: Context) -> Json:
        """Cancels only the flights. Tickets stay paid for."""
        pnr = self._desk.retrieve(SYSTEM, body.confirmation_id)
        named = [flight.item_id for flight in body.flights]
        if body.hotels or not (body.cancel_all or sorted(named) == bookings.item_ids(pnr)):
            raise bad_request("INVALID_VALUE", "The sandbox cancels all of the flights or none.")
        with coded("UNABLE_TO_CANCEL", ALREADY_CANCELLED="SEGMENT_NOT_FOUND"):
            self._desk.cancel_segments(pnr, ctx)
        return {}

    def _price(
        self, flights: Sequence[FlightKey], classes: set[str], seats: int, ctx: Context
    ) -> Offer:
        return self._desk.price(self._desk.find_offer(flights, "".join(classes), seats), ctx)

    def _holder(self, locator: str | None, numbers: Sequence[str]) -> Pnr:
        if bool(locator) == bool(numbers):
            raise bad_request("INVALID_FLAGS_COMBINATION", "Give confirmationId or tickets.")
        if numbers:
            sold = (pnr for pnr in self._desk.pnrs.scan(newest_first=True) if pnr.system == SYSTEM)
            locator = next((pnr.id for pnr in sold if numbers[0] in pnr.tickets), None)
        pnr = self._desk.retrieve(SYSTEM, locator) if locator else None
        if not (pnr and pnr.tickets):
            raise RefusedError(
                Reason.NOT_FOUND, "There is no such ticket.", code="TICKET_NOT_FOUND"
            )
        if numbers and set(numbers) != set(pnr.tickets):
            raise bad_request("INVALID_VALUE", "The sandbox takes all of one booking's tickets.")
        return pnr


def _time_limit(agency: requests.Agency, ctx: Context) -> datetime | None:
    policy = agency.ticketing_time_limit_policy
    if (agency.ticketing_policy == "TICKETING_TIME_LIMIT") != (policy is not None):
        raise bad_request("INVALID_COMBINATION", "A time limit and its policy go together.")
    if policy is None:
        return None
    clock = time.fromisoformat(policy.ticketing_time)
    limit = datetime.combine(policy.ticketing_date, clock, AGENCY_ZONE)
    if limit <= ctx.now:
        code = "UNABLE_TO_END_TRANSACTION_MODIFY_TICKETING_TIME_LIMIT"
        raise bad_request(code, "The time limit has passed.")
    return limit


def _check_pricing(pricing: requests.Pricing, offer: Offer) -> None:
    """Check the brand and the price. Without a price comparison, any price is accepted."""
    brand = itineraries.brand_code(offer.fare.family)
    if any(fare.brand_code != brand for fare in pricing.qualifiers.branded_fares):
        raise bad_request("UNABLE_TO_PRICE_FLIGHTS_BRAND_ISSUE", "The fare has another brand.")
    for guard in pricing.price_comparisons:
        rise = offer.price.amount - Decimal(guard.desired_amount)
        if (rise if guard.comparison_type == "INCREASE_BY_AMOUNT" else -rise) > Decimal(
            guard.amount
        ):
            raise failure(
                "UNABLE_TO_PRICE_FLIGHTS_THRESHOLD_EXCEEDED", "The price is outside the limit."
            )
