"""Turns the traveler's choice into a quote. Only an option that is on screen can be chosen."""

from collections.abc import Collection

from bookings.adapters import SUPPLIERS
from bookings.errors import BookingError, ConflictError, InvalidInputError
from bookings.flow import gatekeeper, nights, stay, summarize
from bookings.flow.node import passed
from bookings.guard import move
from bookings.models import Booking, Choices, Line, Listing, Option, Reservation
from bookings.replies import say
from bookings.states import Fate, State
from travelagent.accounts.models import User
from travelagent.domain.names import UnticketableNameError, ticket_name
from travelagent.domain.offers import FlightOffer, HotelOffer


def select(booking: Booking, option_ids: Collection[str], choices: Choices) -> None:
    options = _resolve(booking, option_ids)
    _require_details(booking.traveler, options)
    lines, kept = lines_and_kept(booking, options)
    both = nights.pair([each.offer for each in options])
    movable = both and booking.state != State.INCOMPLETE and not booking.quote_keeps
    needed = stay.needed_instead(booking, *both) if both and movable else None
    # The two are not judged together until the room has the nights that will be quoted.
    parts = [[each] for each in lines] if needed else [lines]
    assessments = [gatekeeper.assess(booking, part, kept, choices) for part in parts]
    if choices.ground and not any(choices.ground in each.verdict.grounds for each in assessments):
        raise InvalidInputError("unknown_ground", "That ground does not apply to these options.")
    for assessment in assessments:
        assessment.require_quotable()
    passed(
        booking,
        "select",
        f"Selected {' and '.join(str(each) for each in options)}",
        given=sorted(option_ids),
        rule="A choice must name options that are on screen, at most one of each kind.",
        verdict=[each.offer.id for each in options],
    )
    _mark_picked(booking, options)
    booking.choices = choices
    if needed:
        stay.refit(booking, needed, "the chosen flight")
        return
    gatekeeper.issue_quote(booking, assessment)
    move(booking, booking.present_quote)
    early = bool(both and movable and nights.waits_for_room(both[0], both[1].check_in))
    say(
        booking,
        "quote",
        quote=booking.quote,
        remarks=nights.remarks(assessment.selected),
        early=early,
        buttons=[summarize.NIGHT_BEFORE] if early else [],
    )


def _require_details(traveler: User, options: list[Option]) -> None:
    """Now, and not once the card is authorised."""
    if missing := traveler.missing_details:
        raise ConflictError(
            "profile_incomplete", f"Suppliers need your {', '.join(missing)}. Add to your profile."
        )
    if any(SUPPLIERS[each.offer.supplier].is_gds for each in options):
        try:
            ticket_name(traveler.first_name, traveler.last_name)
        except UnticketableNameError as error:
            raise ConflictError("profile_incomplete", f"{error} Correct your profile.") from None


def lines_and_kept(booking: Booking, options: list[Option]) -> tuple[list[Line], list[Reservation]]:
    """What would be bought, and what an earlier attempt left that it would complete."""
    lines = [Line(offer=each.offer, search=each.search_id) for each in options]
    chosen_kinds = [each.offer.kind for each in options]
    left = booking.reservations.filter(fate=Fate.UNWANTED).exclude(kind__in=chosen_kinds)
    return lines, [each for each in left if each.is_secured and each.quote_id]


def finish_refit(booking: Booking, flights: Listing, hotels: Listing) -> None:
    """Find the chosen room among the rates for the new nights, and quote it."""
    flight, before = stay.picked(flights), stay.picked(stay.earlier_hotels(booking))
    room = before.offer if before and isinstance(before.offer, HotelOffer) else None
    judged = summarize.candidates(booking, hotels)
    rates = (each.offer for each in judged if isinstance(each.offer, HotelOffer))
    same = {each.identity for each in rates if room and stay.is_same_rate(room, each)}
    shown = summarize.fill(booking, hotels, judged, same)
    chosen = flight.offer if flight and isinstance(flight.offer, FlightOffer) else None
    new = stay.stay_of(hotels)
    follows = chosen is not None and nights.stay_for(chosen, new) == new
    stay.adopt(booking, hotels, follows=follows and booking.request.stay_follows_flights)
    move(booking, booking.offer)
    found = stay.picked(hotels)
    say(
        booking,
        "other_nights",
        landing=chosen and follows and nights.spoken_landing(chosen),
        room=room,
        found=found,
        barred=bool(same),
        each=shown,
    )
    if found:
        pick(booking, [str(found.pk)])


def pick(booking: Booking, option_ids: Collection[str]) -> None:
    """A choice in words, which may be of one kind and leave the other for later."""
    shown = booking.shown_options()
    named = [each for each in shown if str(each.pk) in option_ids]
    picks = {each.offer.kind: each for each in [*(o for o in shown if o.picked), *named]}
    _mark_picked(booking, list(picks.values()))
    if lacking := {each.offer.kind for each in shown} - picks.keys():
        say(booking, "picked", options=named, lacking=sorted(lacking))
        return
    try:
        select(booking, [str(each.pk) for each in picks.values()], booking.choices)
    except BookingError as error:
        say(booking, "picked", options=named, obstacle=str(error))


def _resolve(booking: Booking, option_ids: Collection[str]) -> list[Option]:
    options = [each for each in booking.shown_options() if str(each.pk) in option_ids]
    if unknown := set(option_ids) - {str(each.pk) for each in options}:
        earlier = Option.objects.filter(listing__booking=booking).values_list("pk", flat=True)
        if unknown <= {str(each) for each in earlier}:
            raise ConflictError("stale_option", "That option is no longer on offer. Choose again.")
        raise InvalidInputError("unknown_option", "That is not one of this trip's options.")
    if not options:
        raise InvalidInputError("nothing_selected", "Choose an option first.")
    if len({each.offer.kind for each in options}) < len(options):
        raise InvalidInputError("too_many_options", "Choose at most one flight and one hotel.")
    return options


def _mark_picked(booking: Booking, options: list[Option]) -> None:
    shown = Option.objects.filter(listing__booking=booking, listing__current=True)
    shown.filter(picked=True).update(picked=False)
    shown.filter(pk__in=[each.pk for each in options]).update(picked=True)
