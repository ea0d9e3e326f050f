"""What a booking holds at suppliers, and each write that made it so."""

from django.db import models

from bookings.fields import ValueField
from bookings.models.booking import Booking
from bookings.models.quotes import Quote
from bookings.models.shopping import RetriedRead, Search
from bookings.states import Fate, Kind, StepStatus
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer, Offer
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Doubt, Record, Status, Write

CHECKING = "checking"
LOST = "lost"


class Reservation(RetriedRead):
    """Seats, a room, or money on the company card. It exists here before it does there."""

    booking = models.ForeignKey(Booking, models.PROTECT, related_name="reservations")
    quote = models.ForeignKey(
        Quote,
        models.PROTECT,
        null=True,
        related_name="reservations",
        help_text="Empty for a duplicate, which nobody consented to.",
    )
    kind = models.CharField(max_length=8, choices=Kind)
    supplier = models.CharField(max_length=20)
    our_reference = models.CharField(
        max_length=60, db_index=True, help_text="What the supplier is told that we call it."
    )
    fate = models.CharField(max_length=8, choices=Fate, default=Fate.WANTED)
    amount: ValueField[Money] = ValueField(Money)
    offer: ValueField[FlightOffer | HotelOffer | None] = ValueField(Offer, null=True)
    record: ValueField[Record | None] = ValueField(Record, null=True)
    reread = models.CharField(
        max_length=255, blank=True, help_text="An id or reference to read from the supplier next."
    )
    read_at = models.DateTimeField(null=True, help_text="When it was last asked for.")
    seen_at = models.DateTimeField(null=True, help_text="When that was last answered.")
    told = models.CharField(
        max_length=80, blank=True, help_text="Its condition when the traveler last heard of it."
    )

    search = models.ForeignKey(Search, models.PROTECT, null=True, related_name="+")
    priced_at = models.DateTimeField(null=True)
    stale = models.BooleanField(default=False, help_text="The offer must be found again.")
    times_found_again = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.offer.name if self.offer else "Company card"

    @property
    def status(self) -> Status | None:
        return self.record.status if self.record else None

    @property
    def shown_status(self) -> str | None:
        """The supplier's status, unless a write since then may have changed it."""
        if self.is_in_doubt or self.status is Status.PENDING:
            return CHECKING
        return Status.HELD if self.status is Status.QUEUED else self.status

    @property
    def shown_seats(self) -> Seats | None:
        return self.record.seats if self.record and self.is_live and self.offer else None

    @property
    def condition(self) -> str:
        """What decides what may be said of it. Empty if it never existed."""
        if self.is_in_doubt:
            return CHECKING
        if self.record:
            seats = f", seats {self.record.seats}" if self.lacks_seats else ""
            return f"{self.status}{seats}"
        return LOST if any(step.status == StepStatus.ABSENT for step in self.steps.all()) else ""

    @property
    def is_in_doubt(self) -> bool:
        return any(step.status == StepStatus.IN_DOUBT for step in self.steps.all())

    @property
    def is_watched_for(self) -> bool:
        """Whether a write that was given up for lost would be found if it landed late."""
        return not any(step.doubt == Doubt.PERSON for step in self.steps.all())

    @property
    def is_secured(self) -> bool:
        return self.status in (Status.TICKETED, Status.BOOKED) and not self.lacks_seats

    @property
    def lacks_seats(self) -> bool:
        """It stands at a GDS, but the airline or hotel has not confirmed what was asked for."""
        return self.shown_seats not in (None, Seats.CONFIRMED)

    @property
    def was_denied_seats(self) -> bool:
        """Ticketing found so, which its record, being older, may not show."""
        return any(step.recovery == Recovery.REPLACE_OFFER for step in self.steps.all())

    @property
    def is_live(self) -> bool:
        return self.status is not None and self.status.live

    @property
    def is_left_over(self) -> bool:
        """Whether it holds anything, may do so, or has cost anything."""
        if self.fate == Fate.ACCEPTED:
            return False
        return self.is_live or self.is_in_doubt or bool(self.record and self.record.penalty)


class Step(models.Model):
    """One supplier write. It is committed as in doubt before anything is sent."""

    reservation = models.ForeignKey(Reservation, models.PROTECT, related_name="steps")
    operation = models.CharField(max_length=20)
    compensation = models.CharField(
        max_length=20, blank=True, help_text="The operation that undoes this one."
    )
    key = models.UUIDField(unique=True)
    write: ValueField[Write] = ValueField(Write)
    doubt = models.CharField(max_length=16, help_text="How an unknown outcome is resolved.")

    status = models.CharField(max_length=8, choices=StepStatus, default=StepStatus.IN_DOUBT)
    code = models.CharField(max_length=100, blank=True)
    recovery = models.CharField(max_length=16, blank=True)
    detail = models.TextField(blank=True)

    sends = models.PositiveSmallIntegerField(default=1)
    looks = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField()
    lands_by = models.DateTimeField(help_text="Until then, finding nothing proves nothing.")
    undo_by = models.DateTimeField(null=True, help_text="After this, undoing it costs money.")
    retry_at = models.DateTimeField(null=True)
    look_at = models.DateTimeField(null=True)
    handed_over = models.BooleanField(default=False, help_text="Its doubt needs a person.")
    excused = models.BooleanField(default=False, help_text="It does not count as an attempt.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["reservation"],
                condition=models.Q(status=StepStatus.IN_DOUBT),
                name="one_write_in_doubt_per_reservation",
            )
        ]

    def __str__(self) -> str:
        return f"{self.operation}: {self.get_status_display()}"
