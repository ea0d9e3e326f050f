"""Sabre's hotel calls. A room is sold into a PNR of its own."""

from itertools import groupby
from string import ascii_uppercase

from travelagent.domain.distance import great_circle_km
from travelagent.sandbox.faults import Context
from travelagent.sandbox.formats.sabre import bookings, lodging, rates, requests
from travelagent.sandbox.formats.sabre.bookings import SYSTEM, bad_request, coded, failure
from travelagent.sandbox.geography import cities
from travelagent.sandbox.hotels.desk import HotelDesk, Reservation
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.hotels.rates import Party, Stay
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Store
from travelagent.sandbox.wire import Json

COMPLETE = {"ApplicationResults": {"status": "Complete"}}
BOTH_RATES = ("RateInfo", "ConvertedRateInfo")
UNABLE = "UNABLE_TO_BOOK_HOTEL"
KILOMETRES = {"KM": 1, "MI": 1.609}


class Hotels:
    def __init__(self, store: Store, desk: HotelDesk) -> None:
        self._store, self._desk = store, desk

    def has(self, locator: str) -> bool:
        return self._desk.find(SYSTEM, locator) is not None

    def search(self, body: lodging.Availability, ctx: Context) -> Json:
        criteria = body.search.search_criteria
        area, wanted = criteria.geo_search.geo_ref, criteria.rate_info_ref
        dates, party = wanted.stay_date_time_range, Party(wanted.rooms.room[0].adults)
        stay = Stay(dates.start_date, dates.end_date, (party,), wanted.currency_code)
        centre = area.geo_code.latitude, area.geo_code.longitude
        hotels = sorted(
            self._desk.properties_near(*centre, area.radius * KILOMETRES[area.uom]),
            key=lambda hotel: great_circle_km(*centre, hotel.latitude, hotel.longitude),
        )
        offers = self._desk.search(hotels[: criteria.page_size], stay, ctx)
        if not offers:
            raise failure("ERR.0322", "No availability")
        shown = 1 if wanted.best_only == "1" else None
        fields = BOTH_RATES[1:] if wanted.converted_rate_info_only else BOTH_RATES
        listings = [
            rates.listing(list(group)[:shown], fields, "Breakfast")
            | (rates.image_info(hotel) if criteria.image_ref else {})
            for hotel, group in groupby(offers, lambda offer: offer.rate.hotel)
        ]
        found = {"OffSet": 1, "MaxSearchResults": len(hotels), "HotelAvailInfo": listings}
        return {"GetHotelAvailRS": {**COMPLETE, "HotelAvailInfos": found}}

    def list_hotels(self, body: lodging.HotelList, ctx: Context) -> Json:
        """Without the GLOBAL context, Sabre takes a code for one of its older hotel codes."""
        asked = body.listing.hotel_refs.hotel_ref
        codes = dict.fromkeys(ref.hotel_code for ref in asked if ref.code_context == "GLOBAL")
        hotels = [rates.hotel_info(hotel) for hotel in map(self._property, codes) if hotel]
        if not hotels:
            raise failure("ERR.0424", "No hotels found which match this input")
        found = {"MaxSearchResults": len(hotels), "HotelInfo": hotels}
        return {"GetHotelListRS": {**COMPLETE, "HotelInfos": found}}

    def check_price(self, body: lodging.PriceCheck, ctx: Context) -> Json:
        with coded("ERR.0249", OFFER_GONE="ERR.0322"):
            prebook = self._desk.prebook(body.check.rate_info_ref.rate_key, ctx)
        rise = prebook.offer.room_price - prebook.searched_room_price
        checked = {
            "BookingKey": prebook.id,
            "PriceChange": bool(rise),
            "PriceDifference": f"{rise.amount:f}",
            "CurrencyCode": rise.currency,
            **rates.listing([prebook.offer], BOTH_RATES, "BreakFast"),
        }
        return {"HotelPriceCheckRS": {**COMPLETE, "PriceCheckInfo": checked}}

    def create(self, body: requests.CreateBooking, wanted: requests.Hotel, ctx: Context) -> Json:
        details = bookings.details_of(body) | {"specialInstruction": wanted.special_instruction}
        with coded(f"{UNABLE}_NO_DATA_FOR_BOOKING_KEY"):
            rate = self._desk.find_prebook(wanted.booking_key).offer.rate
        guests = set(wanted.rooms[0].traveler_indices)
        if not guests <= set(range(1, len(body.travelers) + 1)):
            raise bad_request("INVALID_TRAVELER_INDEX", "There is no such traveler.")
        if len(guests) != rate.stay.rooms[0].adults:
            raise failure(f"{UNABLE}_OCCUPANCY_MISMATCH", "The rate is for another party.")
        _check_guarantee(wanted, body.payment, rates.source_of(rate.plan))
        with coded(
            f"{UNABLE}_MATCHING_RATE_NOT_FOUND",
            OFFER_EXPIRED=f"{UNABLE}_EXPIRED_BOOKING_KEY",
            PRICE_CHANGED=f"{UNABLE}_PRICE_CHANGED",
        ):
            reservation = self._desk.book(
                wanted.booking_key,
                None,
                {1},
                details,
                ctx,
                supplier=SYSTEM,
                locator=self._new_locator(),
                remarks=[remark.text for remark in body.remarks],
            )
        return {"confirmationId": reservation.id, "booking": rates.booking(reservation)}

    def get(self, body: requests.GetBooking, ctx: Context) -> Json:
        return rates.booking(self._reservation(body.confirmation_id))

    def cancel(self, body: requests.CancelBooking, ctx: Context) -> Json:
        """Cancels whatever the penalty, and does not report it."""
        named = {hotel.item_id for hotel in body.hotels}
        if body.flights or named - {str(bookings.FIRST_ITEM_ID)}:
            raise failure("SEGMENT_NOT_FOUND", "There is no such segment.")
        with coded("UNABLE_TO_CANCEL", ALREADY_CANCELLED="SEGMENT_NOT_FOUND"):
            self._desk.cancel(SYSTEM, body.confirmation_id, ctx)
        return {}

    def _reservation(self, locator: str) -> Reservation:
        if reservation := self._desk.find(SYSTEM, locator):
            return reservation
        raise RefusedError(Reason.NOT_FOUND, "There is no such reservation.")

    def _property(self, code: str) -> Property | None:
        city = rates.city_in(code)
        listed = self._desk.properties_in(city) if city in cities() else ()
        return next((hotel for hotel in listed if rates.hotel_code(hotel) == code), None)

    def _new_locator(self) -> str:
        """Ends in a digit, so that it never collides with the locator of a PNR with flights."""
        while self.has(locator := f"{self._store.new_id(5, ascii_uppercase)}7"):
            pass
        return locator


def _check_guarantee(
    wanted: requests.Hotel, payment: requests.Payment, source: rates.Source
) -> None:
    if wanted.payment_policy != source.policy:
        code = "WRONG_PAYMENT_POLICY" if source.policy == "DEPOSIT" else "DEPOSIT_NOT_ACCEPTED"
        code = "LATE_PAYMENT_NOT_SUPPORTED" if wanted.payment_policy == "LATE" else code
        raise failure(f"{UNABLE}_{code}", "The rate has another payment policy.")
    if not wanted.form_of_payment or wanted.form_of_payment > len(payment.forms_of_payment):
        raise failure(f"{UNABLE}_FORM_OF_PAYMENT_MISSING", "There is no such form of payment.")
    form = payment.forms_of_payment[wanted.form_of_payment - 1]
    if not (form.agency_address if form.type == "AGENCY_NAME" else form.agency_iata_number):
        raise bad_request("MANDATORY_DATA_MISSING", f"{form.type} lacks its details.")
    if form.type not in source.accepts:
        raise failure(f"{UNABLE}_INVALID_FORM_OF_PAYMENT", "The rate does not accept that.")
