"""Everything a traveler or an approver can do. The pages and the API both call these."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from audit.disclosure import NOTICE_LANGUAGE, NOTICE_VERSION, notice_text
from bookings.approvals import workflow
from bookings.conversation import collect, repeat, route
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.states import State
from bookings.engine import access
from bookings.engine.unit_of_work import audit, locked, locked_for, request_work
from bookings.messaging import masking
from bookings.messaging.replies import open_buttons, say, show
from bookings.models import Booking, Button, Consent
from bookings.models.booking import CHOOSING
from bookings.models.conditions import request_is_complete
from bookings.models.transitions import PLANNING
from bookings.quotes import double_booking, omitted_documents, party, selector
from bookings.saga import runner
from bookings.services import remarks
from bookings.servicing import callbacks
from travelagent.accounts.models import User
from travelagent.assistant import MAX_MESSAGE_LENGTH, Understanding, review
from travelagent.domain.trips import TripRequest
from travelagent.formats import number

MAX_UNREAD_MESSAGES = 5
MAX_MESSAGES = 400
MAX_REASON_LENGTH = 1000
BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
"""Hangul fillers, which Unicode counts as letters although nothing is drawn."""


@transaction.atomic
def open_booking(*, by: User, text: str, channel: str, travelers: Sequence[User] = ()) -> Booking:
    """With no `travelers`, the trip is for whoever opens it."""
    text = clean_message(text)
    with locked(_open(by, channel, travelers)) as booking:
        _receive(booking, text, by)
    return booking


@transaction.atomic
def submit_request(
    booking_id: UUID | None, *, by: User, request: TripRequest, travelers: Sequence[User] = ()
) -> Booking:
    """Take the request from a form instead of from words. With no booking, open one."""
    with locked_for(by, booking_id or _open(by, "web", travelers)) as booking:
        require_planner(booking, by)
        collect.collect(booking, reviewed(booking, request), given={"form": request.to_json()})
        request_work(booking)
    return booking


def reviewed(booking: Booking, request: TripRequest) -> Understanding:
    """Raises if the request is impossible."""
    understood = review(request, collect.context(booking))
    if problems := understood.problems:
        raise InvalidInputError(problems[0].code, " ".join(problem.text for problem in problems))
    dialogue = understood.dialogue.replace(unused=booking.dialogue.unused)
    return understood.replace(dialogue=dialogue)


@transaction.atomic
def book_again(earlier: Booking, *, by: User) -> Booking:
    """Open a trip like an earlier one: for its whole party, or for one of them alone."""
    travelers = earlier.party if access.may_act_for(by, earlier.party) else [by]
    access.require(travelers[0] in earlier.party)
    if earlier.state not in repeat.REPEATABLE:
        raise ConflictError("wrong_state", _("Only a trip that was booked can be booked again."))
    with locked(_open(by, "web", travelers)) as booking:
        repeat.plan_again(booking, earlier)
        request_work(booking)
    return booking


def name_travelers(booking_id: UUID, *, by: User, travelers: Sequence[User]) -> Booking:
    """Each has their own policy, so the options are judged again, and any quote is withdrawn."""
    with locked_for(by, booking_id) as booking:
        require_planner(booking, by)
        access.require(access.may_act_for(by, booking.party))
        if booking.reservations.exists():
            raise ConflictError(
                "wrong_state", _("Suppliers have had these names. Start a new trip.")
            )
        party.assign(booking, travelers, by=by)
        say(booking, "party")
        if request_is_complete(booking):
            collect.search_again(booking)
        request_work(booking)
    return booking


def send_message(booking_id: UUID, *, by: User, text: str) -> Booking:
    with locked_for(by, booking_id) as booking:
        access.require(access.may_act(by, booking))
        text = clean_message(text)
        require_room(booking)
        _receive(booking, text, by)
    return booking


def press_button(booking_id: UUID, *, by: User, button_id: str) -> Booking:
    with locked_for(by, booking_id) as booking:
        access.require(access.may_act(by, booking))
        require_room(booking)
        if (button := open_buttons(booking).get(button_id)) is None:
            refusal = _("That button is no longer on offer on this trip. Nothing was changed.")
            raise ConflictError("stale_button", refusal)
        _receive(booking, button.label, by, pressed=button)
    return booking


def select_options(
    booking_id: UUID,
    *,
    by: User,
    options: Collection[str],
    reason: str = "",
    ground: str | None = None,
    answers: Mapping[str, str] | None = None,
    extras: Sequence[str] | None = None,
) -> Booking:
    """Without `extras`, a worker then quotes the seats and bags that the request wishes for."""
    with locked_for(by, booking_id) as booking:
        access.require(access.may_choose(by, booking))
        states = [State.CONFIRMED] if booking.is_choosing_change else CHOOSING
        require_state(
            booking, states, _("There is nothing to choose from while the trip is %(state)s.")
        )
        choices = booking.choices.replace(
            answers={**booking.choices.answers, **masking.mask_answers(booking, answers or {})},
            reason=clean_reason(booking, reason),
            extras=None if extras is None else tuple(extras),
            ground=ground and masking.mask_remark(booking, ground, field="reason"),
        )
        has_shares = booking.rescue and not access.is_desk_agent(by, booking)
        people = {person.pk for person in by.people_to_book_for()} if has_shares else None
        selector.select(booking, options, choices, people)
    return booking


def confirm_quote(
    booking_id: UUID,
    *,
    by: User,
    digest: str,
    names_shown: Collection[str] | None = None,
    overlaps_shown: Collection[str] | None = None,
) -> Booking:
    """The only way in which money starts to move.

    The ticket names and overlapping trips that the caller showed must still be all that there are.
    """
    with locked_for(by, booking_id) as booking:
        access.require(access.may_confirm(by, booking))
        if Consent.objects.filter(quote__booking=booking, quote__digest=digest).exists():
            raise ConflictError("already_confirmed", _("You have already confirmed this quote."))
        state = State.CONFIRMED if booking.quotes_change else State.QUOTED
        require_state(
            booking, [state], _("There is no quote to confirm while the trip is %(state)s.")
        )
        quote = booking.quote
        if quote is None or quote.digest != digest:
            raise ConflictError(
                "stale_quote", _("That is not this trip's latest quote. Review it.")
            )
        double_booking.lock_travelers(quote.lines)
        overlaps = selector.require_buyable(booking, quote.lines)
        names = party.ticket_names(booking)
        if names_shown is not None and not set(map(str, names.values())) <= set(names_shown):
            raise ConflictError(
                "stale_quote", _("A name was edited after this quote was shown. Check it again.")
            )
        omitted_documents.require_told(booking, quote)
        double_booking.disclose(booking, overlaps, overlaps_shown)
        quote.consent = Consent.objects.create(quote=quote, given_by=by, ticket_names=names)
        audit(booking, "consent.given", f"Consented to {quote.total}", actor=by, digest=digest)
        remarks.hand_over_the_rest(booking, quote)
        if quote.needs_approval:
            workflow.request(booking, quote)
        else:
            runner.start(booking, actor=by)
        request_work(booking)
    return booking


def decide_approval(
    booking_id: UUID, *, by: User, digest: str, decision: str, comment: str = ""
) -> Booking:
    with locked(booking_id) as booking:
        comment = _remark(comment, _("Keep a comment to %(limit)s characters."))
        comment = masking.mask_remark(booking, comment, field="comment")
        workflow.decide(booking, by=by, digest=digest, decision=decision, comment=comment)
        request_work(booking)
    return booking


def ask_for_person(booking_id: UUID, *, by: User) -> Booking:
    with locked_for(by, booking_id) as booking:
        access.require(by in booking.party or access.may_act(by, booking))
        require_room(booking)
        audit(booking, "desk.asked", "Asked for a person", actor=by)
        callbacks.request(booking)
    return booking


def _open(by: User, channel: str, travelers: Sequence[User]) -> UUID:
    booking = begin_conversation(by, channel, travelers[0] if travelers else by)
    if set(travelers) - {by}:
        party.assign(booking, travelers, by=by)
        say(booking, "party")
        booking.save(update_fields=["traveler", "arranger"])
    return booking.pk


def begin_conversation(by: User, channel: str, traveler: User) -> Booking:
    """The AI notice comes before anything else."""
    booking = Booking.objects.create(traveler=traveler)
    who = {"id": traveler.pk, "name": str(traveler)}
    audit(booking, "booking.opened", "A conversation began", actor=by, traveler=who)
    notice = notice_text()
    audit(
        booking,
        "disclosure.shown",
        "The AI notice was shown",
        text=notice,
        version=NOTICE_VERSION,
        language=NOTICE_LANGUAGE,
        channel=channel,
    )
    show(booking, notice, topic="notice")
    return booking


def clean_message(text: str) -> str:
    text = text.strip()
    if not any(char.isprintable() and not char.isspace() for char in text):
        raise InvalidInputError("empty_message", _("Say where and when you would like to travel."))
    if len(text) > MAX_MESSAGE_LENGTH:
        message = _("A message can have %(limit)s characters, and this one has %(length)s.")
        lengths = {"limit": number(MAX_MESSAGE_LENGTH), "length": number(len(text))}
        raise InvalidInputError("too_long", message % lengths)
    return text


def clean_reason(booking: Booking, reason: str) -> str:
    reason = _remark(reason, _("Keep a reason to %(limit)s characters."))
    reason = masking.mask_remark(booking, reason, field="reason")
    return reason if _has_words(reason) else ""


def _remark(text: str, too_long: str) -> str:
    if len(text) > MAX_REASON_LENGTH:
        raise InvalidInputError("too_long", too_long % {"limit": MAX_REASON_LENGTH})
    return text.strip()


def _has_words(text: str) -> bool:
    return any(char.isalnum() and char not in BLANK_LETTERS for char in text)


def require_room(booking: Booking) -> None:
    if booking.state == State.CLOSED:
        raise ConflictError("closed", _("This trip is closed. Start a new one."))
    if booking.messages.filter(unread=True).count() >= MAX_UNREAD_MESSAGES:
        raise ConflictError("busy", _("Your earlier messages are still being read."))
    if booking.messages.count() >= MAX_MESSAGES:
        raise ConflictError("too_long", _("This conversation is full. Start a new trip."))


def _receive(booking: Booking, typed: str, by: User, *, pressed: Button | None = None) -> None:
    masking.receive_message(booking, typed, by=by, pressed=pressed)
    request_work(booking)


def require_planner(booking: Booking, user: User) -> None:
    access.require(access.may_act(user, booking))
    require_state(
        booking, PLANNING, _("The request cannot be changed while the trip is %(state)s.")
    )
    if not route.can_plan(booking):
        raise ConflictError("wrong_state", _("Part of this trip is booked, so it cannot change."))


def require_state(booking: Booking, allowed: Collection[State], refusal: str) -> None:
    if booking.state not in allowed:
        raise ConflictError("wrong_state", refusal % {"state": booking.state})
    if booking.busy:
        raise ConflictError(
            "busy", _("The agent is still working on this trip. Try again shortly.")
        )
