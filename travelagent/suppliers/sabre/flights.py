"""The requests behind each flight operation."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NoReturn

from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.people import Documents, Passenger
from travelagent.suppliers.adapter import Call, Writer
from travelagent.suppliers.cancelling import require_live, require_refund, terms_of
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.travelers import KNOWN_TRAVELER_COUNTRY, documents_for
from travelagent.suppliers.outcomes import Outcome, Recovery, Refused
from travelagent.suppliers.protocols import (
    CancellationTerms,
    Capabilities,
    FlightQuery,
    Operation,
    Record,
    Status,
    Write,
)
from travelagent.suppliers.sabre import itineraries, office, shopping
from travelagent.suppliers.sabre.bookings import Booking, Eligibility, price_remark
from travelagent.suppliers.sabre.office import ORDERS, Json

TICKET_COMMIT_WAIT_MS = 5_000


class Sabre(office.Office):
    """Sells published (ATPCO) fares, and pays for tickets in the agency's own settlement."""

    name = itineraries.NAME
    capabilities = Capabilities(
        hold=True, cancel=True, void=True, refund=True, accessibility_needs=True, names=office.NAMES
    )

    def __init__(
        self,
        *,
        multiple_brands: bool = True,
        most_itineraries: int = 200,
        printer_profile: int = 1,
        commission_percent: Decimal | None = Decimal(0),
        **access: Any,
    ) -> None:
        super().__init__(**access)
        self._multiple_brands = multiple_brands
        self._most_itineraries = most_itineraries
        self._printers = [{"profileNumber": printer_profile}]
        self._commission = commission_percent

    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        return self._ask(lambda call: self._search(call, query))

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        return self._ask(lambda call: self._price(call, offer))

    def _writers(self) -> Mapping[Operation, Writer]:
        return {
            Operation.HOLD: self._hold,
            Operation.TICKET: self._ticket,
            Operation.CANCEL_FLIGHT: self._cancel,
        }

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        booking = office.find_booking(call, identifier)
        return booking.air_record(self._agency) if booking else None

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        booking, record = self._read(call, record.id)
        require_live(call, record)
        if not booking.open_tickets:
            return pnr.quote_release(call, record)
        return _check_tickets(call, booking, record) or _refuse_refund(call)

    def _search(self, call: Call, query: FlightQuery) -> Sequence[FlightOffer]:
        most = self._most_itineraries
        request = shopping.search(self._pcc, query, most, multiple_brands=self._multiple_brands)
        body = office.search(call, "/v5/offers/shop", request)
        return [] if body is None else itineraries.read_search(body, query.adults, most)

    def _price(self, call: Call, offer: FlightOffer) -> FlightOffer:
        request = shopping.revalidation(self._pcc, offer)
        reply = call.read("POST", "/v5/shop/flights/revalidate", json=request)
        adults = itineraries.Payload.model_validate(offer.payload).adults
        same = [
            fare
            for fare in itineraries.read(reply.json(), adults)
            if fare.identity == offer.identity
        ]
        if not same:
            call.refuse("fare_gone", Recovery.DROP_OFFER, "Those flights no longer have that fare.")
        return same[0]

    def _hold(self, call: Call, write: Write) -> Record:
        offer = write.offer if isinstance(write.offer, FlightOffer) else None
        offer = call.require(offer, "offer")
        payload = itineraries.Payload.model_validate(offer.payload)
        call.require_party(payload.adults, write)
        call.require_price(offer.price, write)
        limit = pnr.time_limit(write, offer).astimezone(self._agency.zone)
        request = self._new_pnr(call, write, price_remark("FARE", write.amount))
        request["agency"] |= {
            "ticketingPolicy": "TICKETING_TIME_LIMIT",
            "ticketingTimeLimitPolicy": {
                "ticketingDate": f"{limit:%Y-%m-%d}",
                "ticketingTime": f"{limit:%H:%M}",
            },
        }
        for traveler, person in zip(request["travelers"], write.passengers, strict=True):
            traveler |= _identity(traveler, person, documents_for(call, person, offer))
        request["flightDetails"] = {
            "flights": _flights(offer, payload),
            "flightPricing": [_pricing(offer, payload)],
        }
        requested = ("NN",) * len(offer.segments)
        fallback = office.requested_record(Status.HELD, offer.price, write).replace(
            segment_statuses=requested
        )
        return office.create(call, request, lambda new: new.air_record(self._agency), fallback)

    def _ticket(self, call: Call, write: Write) -> Record:
        _, record = self._read(call, call.require(write.target, "hold").id)
        if record.status in (Status.TICKETED, Status.PENDING):
            return record
        pnr.require_seats(call, record)
        if record.tickets:
            call.refuse("tickets_undone", Recovery.PERSON, "The tickets were voided or refunded.")
        call.require_price(record.amount, write)
        fulfillment: Json = {"payment": {"primaryFormOfPayment": 1}}
        if self._commission is not None:
            fulfillment["ticketingQualifiers"] = {"commissionPercentage": f"{self._commission:.2f}"}
        request = {
            "confirmationId": record.id,
            "fulfillments": [fulfillment],
            "formsOfPayment": [{"type": "CASH"}],
            "designatePrinters": self._printers,
            "receivedFrom": pnr.RECEIVED_FROM,
            "commitTicketToBookingWaitTime": TICKET_COMMIT_WAIT_MS,
            # Left to its default, each of these four can ticket another fare than the stored one.
            "acceptPriceChanges": False,
            "acceptNegotiatedFare": False,
            "priceQuoteExpirationMethod": "Quit",
            "backDatePriceQuoteMethod": "Quit",
        }
        call.write("POST", f"{ORDERS}/fulfillFlightTickets", json=request)
        _, record = self._read(call, record.id)
        if not record.tickets:
            raise office.not_shown_yet("tickets")
        return record

    def _cancel(self, call: Call, write: Write) -> Record:
        booking, record = self._read(call, call.require(write.target, "reservation").id)
        if booking.open_tickets:
            booking, record = self._void_or_refund(call, booking, record, write)
        if booking.flights:
            flights = [flight.item_id for flight in booking.flights]
            office.cancel_items(call, record.id, "flights", flights)
            _, record = self._read(call, record.id)
        if record.status.live:
            raise office.not_shown_yet("cancellation")
        return record

    def _void_or_refund(
        self, call: Call, booking: Booking, record: Record, write: Write
    ) -> tuple[Booking, Record]:
        """Raises if any ticket is still open afterwards, so that a paid ticket keeps its seats."""
        terms = _check_tickets(call, booking, record)
        require_refund(call, terms.refund if terms else record.amount * 0, write)
        if terms is None:
            _refuse_refund(call)
        numbers = [ticket.number for ticket in booking.open_tickets]
        request: Json = {"receivedFrom": pnr.RECEIVED_FROM, "designatePrinters": self._printers}
        if terms.void:
            action, request["tickets"] = "voidFlightTickets", numbers
        else:
            action, request["tickets"] = (
                "refundFlightTickets",
                [{"number": number} for number in numbers],
            )
        failure = office.not_shown_yet("void or refund")
        try:
            call.write("POST", f"{ORDERS}/{action}", json=request)
        except CallError as error:
            # Sabre refuses in the same words whether we are too late or an earlier try succeeded.
            if not isinstance(error.failure, Refused):
                raise
            failure = error
        booking, record = self._read(call, booking.booking_id)
        if booking.open_tickets:
            raise failure
        call.may_have_acted = True
        return booking, record

    def _read(self, call: Call, locator: str) -> tuple[Booking, Record]:
        booking = office.get_booking(call, locator)
        return booking, office.require_record(booking.air_record(self._agency))


def _check_tickets(call: Call, booking: Booking, record: Record) -> CancellationTerms | None:
    """None unless every ticket can be voided, or has a firm refund."""
    tickets, paid = booking.open_tickets, record.amount
    numbers = [{"number": ticket.number} for ticket in tickets]
    reply = call.read("POST", f"{ORDERS}/checkFlightTickets", json={"tickets": numbers})
    checked = {
        ticket.number[:13]: ticket for ticket in Eligibility.model_validate(reply.json()).tickets
    }
    quotes = [checked[ticket.number[:13]] for ticket in tickets]
    back = paid - (booking.kept(paid.currency) or paid * 0)
    if all(quote.is_voidable for quote in quotes):
        # Sabre may allow longer than our own deadline, which leaves out holidays.
        ahead = record.free_until is not None and datetime.now(UTC) < record.free_until
        return terms_of(paid, back, void=True, valid_until=record.free_until if ahead else None)
    for ticket, quote in zip(tickets, quotes, strict=True):
        if (refund := quote.refund(paid.currency)) is None:
            return None
        back -= ticket.payment.money - refund
    return terms_of(paid, back)


def _refuse_refund(call: Call) -> NoReturn:
    detail = "The ticket can no longer be voided, and Sabre offers no automated refund for it."
    call.refuse("unsupported", Recovery.PERSON, detail)


def _identity(traveler: Json, person: Passenger, documents: Documents) -> Json:
    """A passport's entry holds the Secure Flight data too."""
    identity = {
        "documentType": "SECURE_FLIGHT_PASSENGER_DATA",
        "givenName": traveler["givenName"],
        "surname": traveler["surname"],
        "birthDate": str(person.born_on),
        "gender": "FEMALE" if person.gender == "f" else "MALE",
    }
    if passport := documents.passport:
        identity |= {
            "documentType": "PASSPORT",
            "documentNumber": passport.number,
            "expiryDate": str(passport.expires_on),
            "issuingCountryCode": passport.country,
            "residenceCountryCode": passport.country,
        }
    details: Json = {"birthDate": str(person.born_on), "identityDocuments": [identity]}
    if documents.known_traveler_number:
        details["identityDocuments"].append(
            {
                "documentType": "KNOWN_TRAVELER_NUMBER",
                "documentNumber": documents.known_traveler_number,
                "issuingCountryCode": KNOWN_TRAVELER_COUNTRY,
            }
        )
    if documents.flight_needs:
        details["specialServices"] = [{"code": need.value} for need in documents.flight_needs]
    if documents.loyalty:
        details["loyaltyPrograms"] = [
            {
                "programType": "FREQUENT_FLYER",
                "programNumber": account.number,
                "supplierCode": account.airline,
                "receiverCode": account.airline,
            }
            for account in documents.loyalty
        ]
    return details


def _flights(offer: FlightOffer, payload: itineraries.Payload) -> list[Json]:
    connecting = [
        position > 0 for journey in offer.slices for position in range(len(journey.segments))
    ]
    return [
        {
            "airlineCode": segment.carrier,
            "flightNumber": int(segment.number),
            "fromAirportCode": segment.origin,
            "toAirportCode": segment.destination,
            "departureDate": f"{segment.departs_at:%Y-%m-%d}",
            "departureTime": f"{segment.departs_at:%H:%M}",
            "bookingClass": booking_class,
            "isMarriageGroup": married,
            "flightStatusCode": "NN",
        }
        for segment, booking_class, married in zip(
            offer.segments, payload.classes, connecting, strict=True
        )
    ]


def _pricing(offer: FlightOffer, payload: itineraries.Payload) -> Json:
    """Rejects a lower price too, since it can mean a poorer fare than the one agreed."""
    qualifiers: Json = {
        "passengersPricing": [{"passengerCode": "ADT", "numberOfpassengers": payload.adults}],
        "validatingAirlineCode": offer.airline,
    }
    if all(payload.brands):
        qualifiers["brandedFares"] = [
            {"brandCode": code, "flightIndices": [index]}
            for index, code in enumerate(payload.brands, 1)
        ]
    guards = [
        {"desiredAmount": f"{offer.price.amount:f}", "comparisonType": change, "amount": "0.00"}
        for change in ("INCREASE_BY_AMOUNT", "DECREASE_BY_AMOUNT")
    ]
    return {"qualifiers": qualifiers, "priceComparisons": guards}
