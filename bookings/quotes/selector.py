"""Turns the traveler's choice into a quote. Only an option that is on offer can be chosen."""

from collections.abc import Collection, Sequence
from typing import Any

from bookings.core import appointments, nights
from bookings.core.errors import BookingError, ConflictError, InvalidInputError
from bookings.core.states import ChangeStatus, DesiredState, State
from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging.replies import say
from bookings.models import Booking, Change, Choices, Line, Option, Quote, Reservation
from bookings.quotes import (
    airline_credits,
    amending,
    double_booking,
    extras,
    gatekeeper,
    no_policy,
    omitted_documents,
    party,
)
from bookings.shopping import results, stay, summarize
from bookings.shopping.plans.showing import ShownPlan, plan_of
from bookings.shopping.plans.slots import slot_of


def select(
    booking: Booking,
    option_ids: Collection[str],
    choices: Choices,
    people: Collection[int] | None = None,
) -> None:
    """Of a remedy for a party, only the shares of `people` are quoted. By default, all are."""
    options = _resolve(booking, option_ids)
    if plan := plan_of(booking, option_ids):
        _quote_plan(booking, plan, choices)
        return
    if booking.offers_only_plans:
        raise InvalidInputError("not_a_plan", "Choose all the options of one plan, and no others.")
    if len({option.offer.kind for option in options}) < len(options):
        raise InvalidInputError("too_many_options", "Choose at most one flight and one hotel.")
    if booking.change:
        _quote_change(booking, booking.change, options, choices, people)
        return
    lines, kept = lines_and_kept(booking, options)
    lines, choices = extras.attach(booking, lines, choices)
    lines = airline_credits.attach(booking, lines)
    require_buyable(booking, lines)
    offers = [option.offer for option in options]
    both = nights.pair(offers)
    movable = both and booking.state != State.INCOMPLETE and not booking.quote_keeps
    needed = stay.needed_instead(booking, *both) if both and movable else None
    # The two are not judged together until the room has the nights that will be quoted.
    apart = [[line for line in lines if line.slot == offer.kind] for offer in offers]
    parts = apart if needed else [lines]
    assessments = [gatekeeper.assess(booking, part, kept, choices) for part in parts]
    _require_quotable(assessments, choices)
    _note_choice(booking, options, choices)
    if needed:
        stay.refit(booking, needed, "the chosen flight")
        return
    gatekeeper.issue_quote(booking, assessments[0])
    transition(booking, booking.present_quote)
    extras.seek_wished(booking)
    early = bool(both and movable and nights.waits_for_room(both[0], both[1].check_in))
    _say_quote(
        booking,
        "quote",
        remarks=nights.remarks(assessments[0].judgements[0].selected),
        early=early,
        buttons=[summarize.NIGHT_BEFORE] if early else [],
    )


def _quote_plan(booking: Booking, shown: ShownPlan, choices: Choices) -> None:
    lines, kept = lines_and_kept(booking, shown.options)
    places = {(person.pk, part.slot) for person in booking.party for part in shown.plan.parts}
    if {line.place for line in lines} | {part.place for part in kept} != places:
        raise ConflictError("stale_option", "What is booked has changed since that plan was made.")
    lines, choices = extras.attach(booking, lines, choices)
    lines = airline_credits.attach(booking, lines)
    require_buyable(booking, lines)
    assessment = gatekeeper.assess(booking, lines, kept, choices)
    _require_quotable([assessment], choices)
    _note_choice(booking, shown.options, choices)
    gatekeeper.issue_quote(booking, assessment)
    transition(booking, booking.present_quote)
    extras.seek_wished(booking)
    remarks = nights.remarks(assessment.judgements[0].selected)
    _say_quote(booking, "quote", remarks=remarks, plan=shown.plan)


def _quote_change(
    booking: Booking,
    change: Change,
    options: list[Option],
    choices: Choices,
    people: Collection[int] | None,
) -> None:
    lines, amendment = amending.read_choice(change, options, people)
    if change.rescue and not choices.reason:
        choices = choices.replace(reason=change.rescue.reason)
    lines, choices = extras.attach(booking, lines, choices)
    lines = airline_credits.attach(booking, lines)
    require_buyable(booking, lines)
    assessment = gatekeeper.assess(booking, lines, [], choices)
    _require_quotable([assessment], choices)
    _note_choice(booking, options, choices)
    gatekeeper.issue_quote(booking, assessment, amendment)
    change.move_to(ChangeStatus.QUOTED)
    _say_quote(booking, "change_quote")


def choose_credit(booking: Booking, quote: Quote, *, use: bool) -> None:
    """Quote the same trip again, with its travelers' airline credits or without them."""
    booking.dialogue = booking.dialogue.replace(request=booking.request.replace(use_credit=use))
    kept = [booking.reservation(pk) for pk in booking.quote_keeps]
    lines = airline_credits.attach(booking, quote.lines)
    assessment = gatekeeper.assess(booking, lines, kept, quote.choices)
    assessment.require_quotable()
    gatekeeper.issue_quote(booking, assessment, quote.amendment)
    if not quote.is_change:
        transition(booking, booking.present_quote)
    _say_quote(booking, "change_quote" if quote.is_change else "quote")


def require_buyable(booking: Booking, lines: Sequence[Line]) -> list[double_booking.Overlap]:
    """Checked before a quote and again at its confirmation, since these can change in between."""
    no_policy.require_published()
    party.require_details(booking, lines)
    return double_booking.check(booking, lines)


def _say_quote(booking: Booking, topic: str, **context: Any) -> None:
    overlaps = double_booking.overlaps_of([booking])[booking.pk]
    people = list(dict.fromkeys(str(overlap.traveler) for overlap in overlaps))
    omitted = dict.fromkeys(
        (line.traveler, warning)
        for line in (booking.quote.lines if booking.quote else ())
        for warning in omitted_documents.warnings(booking, [line])
    )
    of_credits = airline_credits.terms(booking, booking.quote.lines) if booking.quote else []
    context["extras_remarks"] = [*extras.remarks(booking), *of_credits]
    offers = [line.offer for line in booking.quote.lines] if booking.quote else []
    context["missed"] = appointments.warnings(booking.request, offers)
    say(booking, topic, quote=booking.quote, overlaps=people, omitted=list(omitted), **context)


def _require_quotable(assessments: list[gatekeeper.Assessment], choices: Choices) -> None:
    if choices.ground and not any(
        choices.ground in assessment.verdict.grounds for assessment in assessments
    ):
        raise InvalidInputError("unknown_ground", "That ground does not apply to these options.")
    for assessment in assessments:
        assessment.require_quotable()


def _note_choice(booking: Booking, options: list[Option], choices: Choices) -> None:
    audit_decision(
        booking,
        "select",
        f"Selected {' and '.join(str(option) for option in options)}",
        given=sorted(str(option.pk) for option in options),
        rule="A choice must name options that are on offer: a plan's, or one of each kind.",
        verdict=[option.offer.id for option in options],
    )
    _mark_picked(booking, options)
    booking.choices = choices


def lines_and_kept(booking: Booking, options: list[Option]) -> tuple[list[Line], list[Reservation]]:
    """What would be bought, and what an earlier attempt left that it would complete."""
    if booking.change:
        first = options[0]
        return first.remedy.lines if first.remedy else amending.read_choice(
            booking.change, [first], None
        )[0], []
    earlier = (
        part for part in booking.all_reservations() if part.desired_state != DesiredState.KEEP
    )
    left = {part.place: part for part in earlier if part.is_secured and part.quote_id}
    lines = []
    for option in options:
        slot = slot_of(booking.request, option.listing.query)
        line = Line(offer=option.offer, search=option.search_id, traveler=0, slot=slot)
        theirs = [line.replace(traveler=person.pk) for person in booking.party]
        # If everyone already has a part in this slot, the choice replaces it.
        lines += [own for own in theirs if own.place not in left] or theirs
    bought = {line.place for line in lines}
    return lines, [part for place, part in left.items() if place not in bought]


def pick(booking: Booking, option_ids: Collection[str], *, keep_extras: bool = False) -> None:
    """A choice in words, which may be of one kind and leave the other for later."""
    shown = booking.shown_options()
    named = [option for option in shown if str(option.pk) in option_ids]
    earlier = (option for option in shown if option.picked and not booking.rescue)
    picks = {option.offer.kind: option for option in (*earlier, *named)}
    _mark_picked(booking, list(picks.values()))
    if not booking.rescue and (lacking := {option.offer.kind for option in shown} - picks.keys()):
        say(booking, "picked", options=named, lacking=sorted(lacking))
        return
    choices = booking.choices if keep_extras else booking.choices.replace(extras=None)
    try:
        select(booking, [str(option.pk) for option in picks.values()], choices)
    except BookingError as error:
        say(booking, "picked", options=named, obstacle=str(error))


def pick_plan(booking: Booking, shown: ShownPlan) -> None:
    _mark_picked(booking, shown.options)
    try:
        select(booking, shown.option_ids, booking.choices.replace(extras=None))
    except BookingError as error:
        say(booking, "picked", options=[f"the {shown.plan.label} plan"], obstacle=str(error))


def _resolve(booking: Booking, option_ids: Collection[str]) -> list[Option]:
    options = results.find_options(booking, option_ids)
    if unknown := set(option_ids) - {str(option.pk) for option in options}:
        earlier = Option.objects.filter(listing__booking=booking).values_list("pk", flat=True)
        listings = booking.listings.filter(current=False).only("booking")
        unknown -= {str(pk) for pk in earlier}
        if all(any(results.is_of(listing, pk) for listing in listings) for pk in unknown):
            raise ConflictError("stale_option", "That option is no longer on offer. Choose again.")
        raise InvalidInputError("unknown_option", "That is not one of this trip's options.")
    if not options:
        raise InvalidInputError("nothing_selected", "Choose an option first.")
    return options


def _mark_picked(booking: Booking, options: list[Option]) -> None:
    shown = Option.objects.filter(pk__in=[option.pk for option in booking.shown_options()])
    chosen = [option.pk for option in options]
    shown.filter(position=results.ADDED).exclude(pk__in=chosen).delete()
    shown.filter(picked=True).update(picked=False)
    if added := [option for option in options if option.position == results.ADDED]:
        Option.objects.bulk_create(added, ignore_conflicts=True)
    Option.objects.filter(pk__in=chosen).update(picked=True)
