"""One trip as one person sees it."""

from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from bookings.approvals import workflow
from bookings.conversation import route
from bookings.core.states import CaseKind, State
from bookings.engine import access
from bookings.engine.visibility import Visibility, Withheld
from bookings.messaging.replies import FROM_THE_DESK, open_buttons
from bookings.models import Booking, Button, Message, Option, Reservation
from bookings.quotes.double_booking import Overlap, overlaps_seen_by
from bookings.servicing import cancellation, change
from bookings.shopping import searches
from bookings.summary.trip import TripSummary
from bookings.web.forms.request import RequestForm
from bookings.web.presenters.credits import CreditsPanel
from bookings.web.presenters.desk import Desk, desk_for
from bookings.web.presenters.extras import ExtrasPanel
from bookings.web.presenters.progress import Progress, progress_of
from bookings.web.presenters.quotes import CancellationQuote, Passenger
from bookings.web.presenters.understood import Fact, facts_of, facts_of_itinerary
from bookings.web.presenters.wishes import WishList
from travelagent.accounts.models import User

WAITING_ON_OTHERS = (
    State.BOOKING,
    State.AWAITING_TICKET,
    State.ROLLING_BACK,
    State.CHANGING,
    State.CANCELLING,
    State.INCOMPLETE,
)

STAGES = {
    State.COLLECTING: "waiting",
    State.SEARCHING: "searching",
    State.QUOTED: "quote",
    State.AWAITING_APPROVAL: "quote",
    State.BOOKING: "progress",
    State.ROLLING_BACK: "progress",
    State.CHANGING: "itinerary",
    State.CANCELLING: "progress",
    State.CANCELLED: "outcome",
    State.AWAITING_TICKET: "outcome",
    State.CONFIRMED: "itinerary",
    State.ROLLED_BACK: "outcome",
    State.INCOMPLETE: "outcome",
    State.SETTLED: "outcome",
    State.CLOSED: "closed",
}

AMENDMENT_ENDINGS = (
    *("changed", "not_changed", "no_change_found", "over_budget", "decided"),
    *("cancelled", "no_terms"),
)


@dataclass(frozen=True)
class Outcome:
    headline: str
    cause: str


@dataclass
class TripPage:
    booking: Booking
    viewer: User

    @cached_property
    def summary(self) -> TripSummary:
        return TripSummary(self.booking, self.viewer)

    @cached_property
    def may_act(self) -> bool:
        return access.may_act(self.viewer, self.booking)

    @cached_property
    def may_choose(self) -> bool:
        return access.may_choose(self.viewer, self.booking)

    @property
    def works_the_desk(self) -> bool:
        is_open = self.booking.state != State.CLOSED
        return is_open and not self.is_traveling and access.works_the_desk(self.viewer)

    @property
    def is_desk_agent(self) -> bool:
        return access.is_desk_agent(self.viewer, self.booking)

    @property
    def can_ask_for_person(self) -> bool:
        is_asked = any(case.kind == CaseKind.CALLBACK for case in self.summary.cases)
        is_theirs = self.is_traveling or (self.may_act and not self.is_desk_agent)
        return is_theirs and not is_asked and self.booking.state != State.CLOSED

    @property
    def is_traveling(self) -> bool:
        return self.viewer in self.booking.party

    @property
    def is_party(self) -> bool:
        return len(self.booking.party) > 1

    @property
    def can_talk(self) -> bool:
        return self.may_act and self.booking.state != State.CLOSED

    @property
    def can_edit(self) -> bool:
        return self.may_act and route.can_plan(self.booking)

    @property
    def can_name_travelers(self) -> bool:
        return self.can_edit and not (self.summary.reservations or self.is_desk_agent)

    @property
    def can_decide(self) -> bool:
        return self.booking.awaits_approval and workflow.may_decide(self.viewer, self.booking)

    @property
    def can_keep(self) -> bool:
        """Whether they may withdraw the change or the cancellation that is being considered."""
        return self.may_choose if self.booking.change else self.may_act or bool(self.cancellable)

    @property
    def may_confirm(self) -> bool:
        return access.may_confirm(self.viewer, self.booking)

    @property
    def is_amending(self) -> bool:
        """One change or cancellation is considered at a time. Remedies on offer are not one."""
        return self.amendment is not None and not self.booking.only_offers_remedies

    @property
    def can_add(self) -> bool:
        return self.may_act and self.booking.state == State.CONFIRMED and not self.is_amending

    @property
    def can_confirm_cancellation(self) -> bool:
        quote = self.cancellation_quote
        return quote is not None and all(part in self.cancellable for part, _ in quote.lines)

    @cached_property
    def cancellable(self) -> list[Reservation]:
        parts = cancellation.cancellable_parts(self.booking)
        return [part for part in parts if access.may_cancel(self.viewer, part)]

    @property
    def pace(self) -> str | None:
        """How often to ask for changes. Even a confirmed trip can have news."""
        booking = self.booking
        if booking.busy:
            return "200ms"
        if booking.state == State.CLOSED:
            return None
        waiting = booking.state in WAITING_ON_OTHERS or booking.awaits_approval
        # In the demo the visitor causes disruptions, and expects to see them promptly.
        return "3s" if waiting or (settings.DEMO and booking.state == State.CONFIRMED) else "15s"

    @property
    def stage(self) -> str | None:
        """The template of the state's own panel. While options are on offer, they stand alone."""
        if self.extras.is_asking or (self.extras.is_open and self.may_choose):
            return "trips/stages/extras.html"
        name = STAGES.get(State(self.booking.state))
        return f"trips/stages/{name}.html" if name else None

    @property
    def amendment(self) -> str | None:
        """The template of a change's or a cancellation's panel, which goes above the state's."""
        booking = self.booking
        if booking.state == State.CHANGING:
            return "trips/stages/progress.html"
        if booking.state not in cancellation.CANCELLABLE:
            return None
        if booking.only_offers_remedies:
            return "trips/stages/problems.html"
        if booking.is_asking_suppliers:
            return "trips/stages/searching.html"
        if booking.change:
            return f"trips/stages/{'quote' if booking.quotes_change else 'change'}.html"
        return "trips/stages/cancellation.html" if booking.cancellation else None

    @property
    def facts(self) -> list[Fact]:
        dialogue, outline = self.booking.dialogue, self.summary.outline
        if outline.has_gaps:
            return facts_of_itinerary(self.summary.outlined)
        settled = dialogue.round_trip is False or bool(
            dialogue.request.depart_date and not dialogue.question
        )
        return facts_of(outline.route, settled=settled)

    @cached_property
    def withheld(self) -> Withheld:
        return Visibility(self.viewer).withheld(self.booking)

    @cached_property
    def wishes(self) -> WishList:
        return WishList(self.booking, self.withheld.reads_personal)

    @property
    def shows_quote(self) -> bool:
        return (self.amendment or self.stage) == "trips/stages/quote.html"

    @cached_property
    def request_form(self) -> RequestForm | None:
        """It opens by itself after a message that could not be read."""
        is_needed = self._last_said is not None and self._last_said.topic == route.UNREADABLE
        if self.booking.busy or not (is_needed and self.can_edit):
            return None
        return RequestForm(self.booking.request)

    @cached_property
    def buttons(self) -> dict[str, Button]:
        return open_buttons(self.booking) if self.can_talk else {}

    @cached_property
    def options(self) -> list[Option]:
        return self.booking.shown_options()

    @cached_property
    def passengers(self) -> list[Passenger]:
        """Those for whom something is being bought."""
        change = self.booking.change
        people = change.people if change else self.booking.party
        quote = self.booking.quote
        if quote and quote.amendment and self.booking.quotes_change:
            people = [person for person in people if person.pk in quote.amendment.travelers]
        names = quote.consent.ticket_names if quote and self.booking.awaits_approval else {}
        return [
            Passenger(person, self._profile_url(person), names.get(person.pk)) for person in people
        ]

    @cached_property
    def extras(self) -> ExtrasPanel:
        return ExtrasPanel(self.booking)

    @cached_property
    def credits(self) -> CreditsPanel:
        return CreditsPanel(self.booking)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        return overlaps_seen_by(self.viewer, [self.booking]).get(self.booking.pk, [])

    @cached_property
    def cancellation_quote(self) -> CancellationQuote | None:
        quote = self.booking.cancellation_quote
        if quote is None:
            return None
        parts = {reservation.pk: reservation for reservation in self.summary.reservations}
        lines = [(parts[line.reservation], line.terms) for line in quote.lines]
        return CancellationQuote(quote, lines, timezone.now())

    @cached_property
    def changeable(self) -> list[Reservation]:
        parts = change.changeable_parts(self.booking)
        return [part for part in parts if access.may_amend(self.viewer, part)]

    @property
    def has_credits(self) -> bool:
        """Whether the trip left airline credits that the viewer can see."""
        credited = (part for part in self.summary.current if part.record and part.record.credits)
        return any(access.may_amend(self.viewer, part) for part in credited)

    @cached_property
    def progress(self) -> Progress:
        return progress_of(self.summary, timezone.now())

    @cached_property
    def desk(self) -> Desk:
        return desk_for(self.booking, self.viewer, self.summary.reservations, self._last_said)

    @cached_property
    def outcome(self) -> Outcome:
        """How the agent began its report when the trip came to rest in this state."""
        told = self.booking.messages.filter(topic__in=[self.booking.state, "cancelled"]).last()
        opening = self.withheld.lines_of(told)[0] if told else self.summary.badge.label
        headline, _, cause = opening.partition("。" if "。" in opening else ". ")
        return Outcome(headline.removesuffix("."), cause)

    @property
    def ending(self) -> str | None:
        """How a change or a cancellation ended, until the agent says something else."""
        said = self._last_said
        ended = said is not None and said.topic in AMENDMENT_ENDINGS and not self.is_amending
        return self.withheld.lines_of(said)[0] if said and ended else None

    @property
    def has_no_plan(self) -> bool:
        """The planner has answered, and the trip is back to waiting for the traveler."""
        waiting = self.booking.state == State.COLLECTING and not self.booking.busy
        return waiting and self._last_said is not None and self._last_said.topic == "plans"

    @cached_property
    def spend(self) -> searches.Spend:
        return searches.spend_of(self.booking)

    @cached_property
    def _last_said(self) -> Message | None:
        return (
            self.booking.messages.filter(speaker=Message.Speaker.AGENT)
            .exclude(topic__in=FROM_THE_DESK)
            .last()
        )

    def _profile_url(self, person: User) -> str | None:
        back = {"next": self.booking.get_absolute_url()}
        if person == self.viewer:
            return reverse("bookings:profile", query=back)
        if access.may_act_for(self.viewer, [person]):
            return reverse("bookings:profile_of", args=[person.pk], query=back)
        return None
