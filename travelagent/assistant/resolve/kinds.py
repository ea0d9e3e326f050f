"""Decides what is to be booked: a flight, a hotel or both, and one way or both ways."""

from travelagent.assistant.dialogue import Ambiguity, Choice, Question
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.schedule import fly_on_stay_dates
from travelagent.domain.trips import Leg, TimeWindow, Transport, TripKind

_GETTING_THERE = Question(
    field="kind",
    text="Do you need to get there too?",
    choices=(Choice(label="Flight and hotel"), Choice(label="Hotel only")),
)


def apply_kind(draft: Draft, proposal: Proposal) -> None:
    was = draft.request
    if proposal.flight is not None or proposal.origin:
        draft.forget("kind")
    if proposal.flight is not None:
        # Someone who will not fly keeps their route. Someone who has a flight needs none.
        others = tuple(mode for mode in was.banned_transport if mode is not Transport.FLIGHT)
        draft.set(
            banned_transport=(*others, Transport.FLIGHT) if proposal.refuses_to_fly else others
        )
    if proposal.hotel is not None:
        draft.remember(hotel_declined=not proposal.hotel)
    kind = _kind(draft, proposal)
    if kind is not was.kind:
        draft.set(kind=kind)
        _carry_dates_over(draft, was=was.kind)
    is_settled = was.kind or was.destination or proposal.flight is not None or _has_route(proposal)
    if (
        proposal.goes_there in ("likely", "perhaps")
        and draft.request.wants_hotel
        and not is_settled
    ):
        draft.ask(Ambiguity(question=_GETTING_THERE))
    if proposal.round_trip is not None and draft.request.wants_flight:
        set_round_trip(draft, proposal.round_trip)


def decline_every_hotel(draft: Draft) -> None:
    stops = tuple(stop.replace(hotel=True) for stop in draft.request.stops)
    draft.remember(request=draft.request.replace(stops=stops))
    apply_kind(draft, Proposal(hotel=False))


def set_round_trip(draft: Draft, round_trip: bool) -> None:
    draft.remember(round_trip=round_trip)
    if not round_trip:
        if draft.request.check_out:
            draft.set(stay_follows_flights=False)
        draft.set(return_date=None, return_from=None, return_times=TimeWindow(), homeward=Leg())


def _kind(draft: Draft, proposal: Proposal) -> TripKind | None:
    request = draft.request
    if request.goes_overland:
        return TripKind.HOTEL
    is_tour = _is_multi_city(proposal)
    flight = proposal.flight
    if flight is None:
        # A trip to another city includes getting there, unless only a hotel was asked for so far.
        goes = request.kind is None and (
            request.destination or proposal.goes_there in ("yes", "likely")
        )
        flight = bool(request.kind in (TripKind.FLIGHT, TripKind.BOTH) or request.origin or goes)
        only_stays = request.wants_hotel or proposal.hotel
        flight = (
            flight or _has_route(proposal) or (not only_stays and (is_tour or _flies(proposal)))
        )
    hotel = proposal.hotel
    if hotel is None:
        hotel = request.wants_hotel or _lodges(proposal) or proposal.flight is False
        hotel = hotel or (is_tour and not draft.dialogue.hotel_declined)
        hotel = hotel or (proposal.stays and not flight)
    if hotel:
        return TripKind.BOTH if flight else TripKind.HOTEL
    is_stated = proposal.flight or proposal.hotel is False or proposal.round_trip is False
    is_stated = is_stated or _flies(proposal)
    return TripKind.FLIGHT if is_stated or request.kind else None


def _flies(proposal: Proposal) -> bool:
    return proposal.wishes_for("cabin", "airlines", "nonstop", "seat", "checked_bags")


def _has_route(proposal: Proposal) -> bool:
    return bool(
        proposal.origin or proposal.return_from or proposal.region or proposal.wishes_for("rail")
    )


def _lodges(proposal: Proposal) -> bool:
    nightly = any(budget.per == "night" for budget in proposal.budgets)
    wished = proposal.wishes_for("hotel_names", "near", "breakfast", "room_type")
    return bool(nightly or wished or proposal.check_in or proposal.check_out)


def _is_multi_city(proposal: Proposal) -> bool:
    """Whether the message makes the trip multi-city."""
    actions = [stop.action for stop in proposal.stops]
    several = proposal.region and (proposal.city_count or 0) > 1
    return (
        bool(several) or actions.count("visit") > 1 or actions.count("add") > actions.count("drop")
    )


def _carry_dates_over(draft: Draft, was: TripKind | None) -> None:
    request = draft.request
    if was is TripKind.HOTEL:
        fly_on_stay_dates(draft)
    elif request.kind is TripKind.BOTH:
        draft.set(stay_follows_flights=True)
    if request.kind is TripKind.HOTEL:
        draft.set(
            check_in=request.check_in or request.depart_date,
            check_out=request.check_out or request.return_date,
        )
        draft.set(origin=request.origin if request.goes_overland else None, return_from=None)
        draft.set(depart_date=None, return_date=None, stay_follows_flights=False)
    elif not request.wants_hotel:
        draft.set(check_in=None, check_out=None, stay_follows_flights=False)
        draft.set(hotel_names=(), near=None, nightly_budget=None, breakfast=None, facilities=())
