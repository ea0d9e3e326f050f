"""Maps Sabre's errors to outcomes. Most of them arrive inside a 200."""

from collections.abc import Iterator
from typing import Any

from travelagent.suppliers.errors import (
    INVALID,
    RATE_LIMITED,
    UNAUTHORIZED,
    UNRECOGNISED,
    Rule,
    choose_rule,
    evidence,
    token,
)
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.reading import error_body

_NO_SEAT = Rule(Refused, Recovery.REPLACE_OFFER, "The airline did not confirm a segment.")
_NO_FARE = Rule(Refused, Recovery.SEARCH_AGAIN, "The fare is no longer filed.")
_UNSELLABLE = Rule(Refused, Recovery.DROP_OFFER, "The offer cannot be sold.")
_REPRICE = Rule(Refused, Recovery.REPRICE, "The price has changed.")
_STALE_RATE = Rule(Refused, Recovery.SEARCH_AGAIN, "The rate is out of date.")
_NO_GUARANTEE = Rule(Refused, Recovery.DROP_OFFER, "The hotel does not take our guarantee.")
_OFFICE = Rule(Refused, Recovery.PERSON, "The office's settings in Sabre do not allow this.")
_LOYALTY = Rule(Refused, Recovery.PERSON, "The airline did not accept a loyalty number.")
_DOWNLINE = Rule(Unknown, Recovery.LOOK_UP, "A system behind Sabre failed or did not answer.")
_UNCONFIRMED = Rule(Unknown, Recovery.LOOK_UP, "Sabre could not confirm what it did.")
_DONE_BEFORE = Rule(Unknown, Recovery.LOOK_UP, "That was already done.", look_first=True)
_CANNOT_UNDO = Rule(Refused, Recovery.PERSON, "Sabre would not take it back.")
_LATER = Rule(NotSent, Recovery.WAIT, "Sabre cannot do that at the moment.")
_UNAVAILABLE = Rule(Refused, Recovery.DROP_OFFER, "Nothing is available.")

CODES = {
    "ERR.2SG.SEC.INVALID_CREDENTIALS": UNAUTHORIZED,
    "ERR.2SG.SEC.NOT_AUTHORIZED": _OFFICE,
    "ERR.2SG.CLIENT.INVALID_REQUEST": INVALID,
    "ERR.2SG.GATEWAY.REQUEST_THROTTLED": RATE_LIMITED,
    # Sabre's advice is to resend, which would book twice.
    "ERR.2SG.GATEWAY.TIMEOUT": _DOWNLINE,
    "UNAUTHORIZED_ACCESS": UNAUTHORIZED,
    "ATH_TOKEN_FAILURE": _LATER,
    "TIMEOUT": _DOWNLINE,
    "INTERNAL_PROCESSING_TIMEOUT": _DOWNLINE,
    "DOWNLINE_SERVICE_ERROR": _DOWNLINE,
    "EXTERNAL_SERVER_ERROR": _DOWNLINE,
    "MANDATORY_DATA_MISSING": INVALID,
    "TRAVELER_NAME_INVALID": INVALID,
    "BOOKING_NOT_FOUND": Rule(Refused, Recovery.PERSON, "Sabre has no such reservation."),
    # Shopping for flights
    "NO_JOURNEY": _UNAVAILABLE,
    "NO_FARE": _NO_FARE,
    "MIP.PROCESS": Rule(
        Refused, Recovery.PERSON, "Sabre could not price. The office may lack multiple brands."
    ),
    # Holding
    "UNABLE_TO_BOOK_FLIGHTS_WRONG_STATUS_CODE": _NO_SEAT,
    "UNABLE_TO_BOOK_FLIGHTS_CHECK_SCHEDULE": _NO_SEAT,
    "UNABLE_TO_PRICE_FLIGHTS_THRESHOLD_EXCEEDED": _REPRICE,
    "UNABLE_TO_PRICE_FLIGHTS_NO_FARES_VALID": _NO_FARE,
    "UNABLE_TO_PRICE_FLIGHTS_NO_COMBINABLE_FARES": _UNSELLABLE,
    "UNABLE_TO_PRICE_FLIGHTS_NO_TICKETING_AGREEMENT": _UNSELLABLE,
    "UNABLE_TO_PRICE_FLIGHTS_BRAND_ISSUE": _UNSELLABLE,
    "UNABLE_TO_CREATE_ORDER_EXPIRED_OFFER": _REPRICE,
    "UNABLE_TO_CREATE_ORDER_OFFER_NOT_PRICED": _REPRICE,
    "UNABLE_TO_ADD_TRAVELER_PASSENGER_TYPE_NOT_ENABLED": _OFFICE,
    "UNABLE_TO_END_TRANSACTION_ADD_AGENCY_CUSTOMER_IDENTIFIER": _OFFICE,
    "UNABLE_TO_UPDATE_RESERVATION_NO_LOYALTY_AGREEMENT": _LOYALTY,
    "UNABLE_TO_UPDATE_RESERVATION_WRONG_LOYALTY_DATA": _LOYALTY,
    "UNABLE_TO_UPDATE_RESERVATION_LOYALTY_NOT_ACCEPTED": _LOYALTY,
    "UNABLE_TO_RETRIEVE_BOOKING": _UNCONFIRMED,
    # Ticketing
    "PRICE_MISMATCH": _REPRICE,
    "BOOKING_FULFILLED": _DONE_BEFORE,
    "FLIGHT_NOT_FOUND": Rule(Refused, Recovery.DROP_OFFER, "The hold has lapsed."),
    "AIR_TICKET_VALIDATING_AIRLINE_MISSING": _UNSELLABLE,
    "MINIMUM_CONNECT_TIME_NOT_VALID": _UNSELLABLE,
    "PRINTER_NOT_ASSIGNED": _OFFICE,
    "PAYMENT_REQUIRED": _OFFICE,
    "SECURE_FLIGHT_PASSENGER_DATA_MISSING": INVALID,
    "FULFILLMENT_NOT_CONFIRMED": _UNCONFIRMED,
    "UNABLE_TO_RETRIEVE_TICKETS": _UNCONFIRMED,
    "PARTIAL_FULFILLMENT": _UNCONFIRMED,
    "PRICE_CHANGE": _UNCONFIRMED,
    # Undoing
    "UNABLE_TO_CHECK_TICKET": _CANNOT_UNDO,
    "UNABLE_TO_VOID_TICKET": _CANNOT_UNDO,
    "UNABLE_TO_REFUND_TICKET": _CANNOT_UNDO,
    "UNABLE_TO_CANCEL": _CANNOT_UNDO,
    "AUTOMATED_REFUNDS_INACTIVE": _OFFICE,
    "NO_TICKETS_VOIDED": _UNCONFIRMED,
    "CHECK_RETRY_FAILED": _LATER,
    "VOID_RETRY_FAILED": _LATER,
    "SEGMENT_NOT_FOUND": _DONE_BEFORE,
    # Shopping for hotels
    "ERR.0161": INVALID,
    "ERR.0404": INVALID,
    "ERR.0409": INVALID,
    "ERR.0414": INVALID,
    "ERR.0061": INVALID,
    "ERR.5276": _OFFICE,
    "ERR.0249": _STALE_RATE,
    **dict.fromkeys(
        ("ERR.0263", "ERR.0322", "ERR.0392", "ERR.0424", "ERR.0775", "ERR.0790", "ERR.5311"),
        _UNAVAILABLE,
    ),
    # Booking a room
    "UNABLE_TO_BOOK_HOTEL_EXPIRED_BOOKING_KEY": _REPRICE,
    "UNABLE_TO_BOOK_HOTEL_PRICE_CHANGED": _REPRICE,
    "UNABLE_TO_BOOK_HOTEL_NO_DATA_FOR_BOOKING_KEY": _STALE_RATE,
    "UNABLE_TO_BOOK_HOTEL_MATCHING_RATE_NOT_FOUND": _UNSELLABLE,
    "UNABLE_TO_BOOK_HOTEL_OCCUPANCY_MISMATCH": INVALID,
    "UNABLE_TO_BOOK_HOTEL_INVALID_FORM_OF_PAYMENT": _NO_GUARANTEE,
    "UNABLE_TO_BOOK_HOTEL_FORM_OF_PAYMENT_NOT_SUPPORTED": _NO_GUARANTEE,
    "UNABLE_TO_BOOK_HOTEL_WRONG_PAYMENT_POLICY": _NO_GUARANTEE,
    "UNABLE_TO_BOOK_HOTEL_DEPOSIT_NOT_ACCEPTED": _NO_GUARANTEE,
    # The hotel may hold a room that it has not confirmed to Sabre.
    "UNABLE_TO_BOOK_HOTEL_CONFIRMATION_NUMBER_MISSING": _UNCONFIRMED,
    "UNABLE_TO_BOOK_HOTEL_WRONG_STATUS_CODE": _UNCONFIRMED,
}
FOUND_NOTHING = frozenset(code for code, rule in CODES.items() if rule in (_UNAVAILABLE, _NO_FARE))
"""For a search, these codes mean an empty result."""

_SHOPPING_TEXTS = {
    "NO FARE FOR CLASS USED": "NO_FARE",
    "NO COMBINABLE FARES": "NO_FARE",
    "NO COMPLETE JOURNEY CAN BE BUILT": "NO_JOURNEY",
    "NO AVAILABILITY": "NO_JOURNEY",
}
"""Shopping gives many failures the one code PROCESS, so we name them by their text."""

Problem = tuple[str, Rule | None, object]
"""A code, its rule if it has one, and the field that it is about."""


def check(reply: Reply, *, writing: bool) -> None:
    if not 200 <= reply.status < 300:
        gateway = error_body(reply)
        code = token(gateway.get("errorCode") or gateway.get("error"))
        rule = choose_rule(reply.status, CODES.get(code), writing=writing)
        wait = reply.retry_after if rule is RATE_LIMITED else None
        raise rule.error(code or f"http_{reply.status}", evidence(reply.status), wait)
    body = dict(reply.json())
    # Whatever else went wrong, a locator means a reservation, and it must not be lost.
    if writing and body.get("confirmationId"):
        return
    problems = [*_booking_problems(body), *_shopping_problems(body), *_lodging_problems(body)]
    if not problems:
        return
    unsure = [problem for problem in problems if not problem[1] or problem[1].outcome is Unknown]
    code, listed, field = (unsure if writing and unsure else problems)[0]
    if any(body.get(part) for part in ("voidedTickets", "refundedTickets")):
        listed = _UNCONFIRMED
    raise (listed or UNRECOGNISED).error(code or "error", evidence(reply.status, field=field))


def _booking_problems(body: dict[str, Any]) -> Iterator[Problem]:
    """Warnings are in the same list. They are skipped, since every write is read back."""
    for error in map(dict, body.get("errors") or ()):
        code, category = token(error.get("type")), error.get("category")
        if category == "RESOURCE_RESTRICTED":
            yield code, _OFFICE, None
        elif category != "WARNING":
            rule = CODES.get(code, INVALID if category == "BAD_REQUEST" else None)
            yield code, rule, error.get("fieldName")


def _shopping_problems(body: dict[str, Any]) -> Iterator[Problem]:
    response = dict(body.get("groupedItineraryResponse") or {})
    messages = [dict(message) for message in response.get("messages") or ()]
    errors = [message for message in messages if message.get("severity") == "Error"]
    if errors and not response.get("itineraryGroups"):
        said = " ".join(str(message.get("text")) for message in messages).upper()
        codes = (code for text, code in _SHOPPING_TEXTS.items() if text in said)
        code = next(codes, token(f"{errors[0].get('type')}.{errors[0].get('code')}"))
        yield code, CODES.get(code), None


def _lodging_problems(body: dict[str, Any]) -> Iterator[Problem]:
    """If a hotel reply has no results, even a warning is taken as the cause."""
    for response in (dict(part) for name, part in body.items() if name.endswith("RS")):
        if any(
            response[name] for name in response.keys() - {"ApplicationResults", "TPAExtensions"}
        ):
            continue
        results = dict(response["ApplicationResults"])
        unexplained: list[Any] = [] if results.get("status") == "Complete" else [{}]
        for error in map(dict, results.get("Error") or results.get("Warning") or unexplained):
            details = error.get("SystemSpecificResults") or [{"Message": [{"code": ""}]}]
            code = token(details[0]["Message"][0]["code"]).replace("WARN.", "ERR.")
            yield code, CODES.get(code), None
