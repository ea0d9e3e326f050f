"""The booking, and what a unit of work holds of it."""

import uuid
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django_fsm import FSMField, FSMModelMixin

from bookings.core.labels import title_of
from bookings.core.states import CancellationStatus, ChangeStatus, DesiredState, State
from bookings.models.fields import ValueField
from bookings.models.speech import Advice, PendingReply, Remark
from bookings.models.tracking import TrackedModel
from bookings.models.transitions import Transitions
from travelagent.accounts.models import User
from travelagent.assistant import Dialogue
from travelagent.compiled_queries import compiled_once
from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value, omitted_if
from travelagent.planner.constraints import Constraint
from travelagent.suppliers.outcomes import Recovery

if TYPE_CHECKING:
    from bookings.models.amendments import Cancellation
    from bookings.models.cases import Case
    from bookings.models.quotes import Quote
    from bookings.models.remedies import Rescue
    from bookings.models.saga import Reservation, Step
    from bookings.models.shopping import Option


class Choices(Value):
    """What the traveler has told the policy, and conceded to the planner."""

    answers: dict[str, str] = {}
    reason: str = ""
    ground: str | None = None
    exception_requested: bool = False
    eased: dict[str, Constraint | None] = {}
    """Relaxed constraints that the request cannot express, by name. None means dropped."""
    extras: tuple[str, ...] | None = omitted_if(None)
    """The ids of the chosen seats and bags. None leaves them to the request's wishes."""


class BookingFailure(Value):
    """Why an attempt to book was abandoned."""

    code: str
    recovery: Recovery
    reservation: int | None = None
    detail: str = ""
    searched: bool = False
    """A new search for alternatives has been tried."""
    advice: Advice | None = None
    """Other plans have been made, and the traveler is about to be told."""


CANCELLED = BookingFailure(code="cancelled", recovery=Recovery.DECLINE)
"""The failure recorded for a trip that someone chose to cancel."""


CHOOSING = [State.OFFERED, State.QUOTED, State.ROLLED_BACK, State.INCOMPLETE]


@compiled_once
def _people(ids: list[int]) -> models.QuerySet[User]:
    return User.objects.filter(pk__in=ids)


class Booking(Transitions, FSMModelMixin, TrackedModel):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    traveler = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="bookings")
    companions = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="shared_bookings"
    )
    arranger = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="arranged_bookings",
        help_text="Who books it, if not the traveler.",
    )
    desk_agent = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who at the travel desk last opened it to act for its travelers.",
    )
    desk_agent_until = models.DateTimeField(null=True, blank=True)
    state = FSMField(choices=State.choices, default=State.COLLECTING.value, protected=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    dialogue: ValueField[Dialogue] = ValueField(Dialogue, default=Dialogue)
    choices: ValueField[Choices] = ValueField(Choices, default=Choices)
    remarks: ValueField[tuple[Remark, ...]] = ValueField(tuple[Remark, ...], default=tuple)
    pending_reply: ValueField[PendingReply | None] = ValueField(PendingReply, null=True)
    may_draft = models.BooleanField(
        default=False, help_text="The traveler last typed, so a model may word the reply."
    )
    model_calls = models.PositiveSmallIntegerField(default=0)
    day_shift = models.SmallIntegerField(
        default=0, help_text="While other dates are tried: how far from those asked for."
    )
    dropped_offers = models.JSONField(
        default=list, help_text="The identities of offers that failed to sell."
    )
    quote = models.ForeignKey("Quote", models.SET_NULL, null=True, blank=True, related_name="+")
    failure: ValueField[BookingFailure | None] = ValueField(BookingFailure, null=True)
    cancellation = models.ForeignKey(
        "Cancellation", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    change = models.ForeignKey("Change", models.SET_NULL, null=True, blank=True, related_name="+")

    version = models.PositiveBigIntegerField(default=0, help_text="Raised by every commit.")
    facts_are_stale = models.BooleanField(
        default=False, help_text="The dashboard's facts about it are yet to be rewritten."
    )
    has_problems = models.BooleanField(
        default=False, help_text="For sorting lists. Its summary says what they are."
    )
    busy = models.BooleanField(default=False, help_text="The agent, not a person, acts next.")
    next_run_at = models.DateTimeField(null=True, blank=True)
    lease_id = models.UUIDField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    worker_failures = models.PositiveSmallIntegerField(
        default=0, help_text="Workers in a row that died or raised before recording anything."
    )

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["traveler", "-created_at"]),
            models.Index(fields=["-created_at", "-id"]),
            models.Index(fields=["state", "-created_at"]),
            models.Index(
                fields=["next_run_at"],
                condition=models.Q(next_run_at__isnull=False),
                name="booking_due",
            ),
            models.Index(
                fields=["id"], condition=models.Q(facts_are_stale=True), name="stale_facts"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state__in=State.values), name="booking_state_is_known"
            ),
            models.CheckConstraint(
                condition=models.Q(busy=False) | models.Q(next_run_at__isnull=False),
                name="busy_booking_will_be_woken",
            ),
        ]

    def __str__(self) -> str:
        """As it was asked for. `TripSummary.title` says what is booked."""
        return title_of(self.request)

    def get_absolute_url(self) -> str:
        return reverse("bookings:trip", args=[self.pk])

    @property
    def request(self) -> TripRequest:
        return self.dialogue.request

    @property
    def chain(self) -> str:
        """The name of its audit chain."""
        return f"booking:{self.pk}"

    @cached_property
    def party(self) -> list[User]:
        """Everyone who travels, the traveler first. Each gets a ticket and a room of their own."""
        return [self.traveler, *sorted(self.companions.all(), key=lambda person: person.pk)]

    def reload_party(self) -> None:
        """Profiles are outside the booking's lock, so they are read again before each use."""
        people = _people([person.pk for person in self.party])
        self.party = sorted(people, key=lambda person: (person.pk != self.traveler_id, person.pk))
        self.traveler = self.party[0]
        by_id = {person.pk: person for person in self.party}
        for reservation in self._reservations:
            if reservation.traveler_id in by_id:
                reservation.traveler = by_id[reservation.traveler_id]

    @property
    def has_desk_agent(self) -> bool:
        return self.desk_agent_until is not None and timezone.now() < self.desk_agent_until

    @property
    def is_paused(self) -> bool:
        """A purchase waits for the travel desk to settle a write in doubt, and may yet go on."""
        return self.state == State.INCOMPLETE and self.failure is None

    @property
    def standing_quote(self) -> "Quote | None":
        """The quote, unless it was given up. During a change, it is the change's."""
        return None if self.state in (State.ROLLED_BACK, State.INCOMPLETE) else self.quote

    def change_is(self, *statuses: ChangeStatus) -> bool:
        return self.change is not None and self.change.status in statuses

    def cancellation_is(self, *statuses: CancellationStatus) -> bool:
        return self.cancellation is not None and self.cancellation.status in statuses

    def agreed_cancellations(self) -> models.QuerySet["Cancellation"]:
        return self.cancellations.filter(status=CancellationStatus.AGREED)

    @property
    def is_choosing_change(self) -> bool:
        """From asking for a change until consenting to one."""
        return self.change_is(ChangeStatus.SEARCHING, ChangeStatus.OFFERED, ChangeStatus.QUOTED)

    @property
    def rescue(self) -> "Rescue | None":
        """The open search for remedies, until one of them has been bought or has failed."""
        return self.change.rescue if self.change else None

    @property
    def only_offers_remedies(self) -> bool:
        """Nobody has asked for or chosen them, so they stand in the way of nothing."""
        return bool(self.rescue) and not self.quotes_change

    @property
    def sought(self) -> TripRequest:
        """The request that options are ranked and judged by."""
        return self.change.request if self.change else self.request

    @property
    def offers_only_plans(self) -> bool:
        """Through several cities, options are chosen only together. A change is of one part."""
        return bool(self.request.stops) and self.change_id is None

    @property
    def quotes_change(self) -> bool:
        return self.change_is(
            ChangeStatus.QUOTED, ChangeStatus.AWAITING_APPROVAL, ChangeStatus.BUYING
        )

    @property
    def awaits_approval(self) -> bool:
        """A trip stays confirmed while a change to it waits."""
        changing = self.change_is(ChangeStatus.AWAITING_APPROVAL)
        return changing or self.state == State.AWAITING_APPROVAL

    @property
    def cancellation_quote(self) -> "Cancellation | None":
        return (
            None if self.cancellation_is(CancellationStatus.ASKING_SUPPLIERS) else self.cancellation
        )

    @property
    def is_asking_suppliers(self) -> bool:
        """Whether someone is waiting for suppliers' options or cancellation terms."""
        changing = self.change_is(ChangeStatus.SEARCHING)
        cancelling = self.cancellation_is(CancellationStatus.ASKING_SUPPLIERS)
        return self.state == State.SEARCHING or changing or cancelling

    @property
    def quote_keeps(self) -> list[int]:
        """Reservations of an earlier attempt that the present quote builds on."""
        return self.quote.keeps if self.quote and self.state != State.ROLLED_BACK else []

    def shown_options(self) -> list["Option"]:
        """What the traveler can choose from now: flights, then hotels."""
        if self.change and self.is_choosing_change:
            return list(self.change.listing.options.all()) if self.change.listing else []
        if self.state not in CHOOSING:
            return []
        listings = getattr(self, "current_listings", None)
        if listings is None:
            listings = self.listings.filter(current=True).prefetch_related("options")
        return [option for listing in listings for option in listing.options.all()]

    @cached_property
    def has_unread_messages(self) -> bool:
        return self.messages.filter(unread=True).exists()

    @cached_property
    def open_cases(self) -> list["Case"]:
        return list(self.cases.filter(closed_at=None).select_related("assignee"))

    @cached_property
    def _reservations(self) -> list["Reservation"]:
        reservations = list(self.reservations.all())
        models.prefetch_related_objects(reservations, "steps")
        return reservations

    def begin_with(self, reservations: list["Reservation"]) -> None:
        """Take these as all its reservations. They must have no steps yet."""
        self._reservations = reservations
        for reservation in reservations:
            reservation.booking, reservation.attempts = self, []

    def all_reservations(self) -> list["Reservation"]:
        """Read once, with their steps."""
        return list(self._reservations)

    def all_steps(self) -> list["Step"]:
        steps = (step for reservation in self._reservations for step in reservation.attempts)
        return sorted(steps, key=lambda step: step.pk)

    def reservation(self, pk: int | None) -> "Reservation":
        return next(reservation for reservation in self._reservations if reservation.pk == pk)

    def step(self, pk: int) -> "Step":
        return next(step for step in self.all_steps() if step.pk == pk)

    def add_reservation(self, **fields: Any) -> "Reservation":
        known, reservation = self._reservations, self.reservations.model(booking=self, **fields)
        reservation.set_offer(reservation.offer)
        reservation.attempts = []
        if reservation.traveler_id == self.traveler_id:
            reservation.traveler = self.traveler
        reservation.insert()
        known.append(reservation)
        return reservation

    def quoted_parts(self) -> list["Reservation"]:
        """The flights and rooms that the present quote buys."""
        return [
            part for part in self._reservations if part.offer and part.quote_id == self.quote_id
        ]

    def trip_parts(self) -> list["Reservation"]:
        """The flights and rooms that the traveler is meant to end up with."""
        parts = (part for part in self._reservations if part.offer)
        return [part for part in parts if part.desired_state == DesiredState.KEEP]

    def present_attempt(self) -> list["Reservation"]:
        """What is being bought, with its payment. During a change, the rest of the trip is not."""
        wanted = (part for part in self._reservations if part.desired_state == DesiredState.KEEP)
        changing = self.state == State.CHANGING
        return [part for part in wanted if not changing or part.quote_id == self.quote_id]

    def parts_left(self) -> list["Reservation"]:
        """The flights and rooms that remain of a failed attempt, accepted by the desk or not."""
        return [
            part
            for part in self.all_reservations()
            if part.offer
            and (
                part.is_left_over or (part.desired_state == DesiredState.ACCEPTED and part.is_live)
            )
        ]
