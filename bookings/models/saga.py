"""What a booking holds at suppliers, and each write that made it so."""

import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from bookings.core import extras
from bookings.core.products import PRODUCTS
from bookings.core.states import DesiredState, Kind, StepStatus
from bookings.decisions.snapshot import is_left_over
from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.quotes import Quote
from bookings.models.shopping import RetriedRead, Search
from bookings.models.tracking import TrackedModel
from travelagent.domain.extras import Extra
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Offer
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import CancellationTerms, Doubt, Record, Status, Write

CHECKING = "checking"
LOST = "lost"


class Reservation(RetriedRead, TrackedModel):
    """Seats, a room, or money on the company card. The row is created before the supplier's."""

    booking = models.ForeignKey(Booking, models.PROTECT, related_name="reservations")
    quote = models.ForeignKey(
        Quote,
        models.PROTECT,
        null=True,
        related_name="reservations",
        help_text="Empty for a duplicate, which nobody consented to.",
    )
    kind = models.CharField(max_length=8, choices=Kind)
    traveler = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="reservations"
    )
    slot = models.CharField(max_length=20, blank=True, help_text="As on its line of the quote.")
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    amends = models.BooleanField(default=False, help_text="The trip was booked before its quote.")
    supplier = models.CharField(max_length=20)
    our_reference = models.CharField(
        max_length=60, db_index=True, help_text="What the supplier is told that we call it."
    )
    desired_state = models.CharField(max_length=8, choices=DesiredState, default=DesiredState.KEEP)
    amount: ValueField[Money] = ValueField(Money)
    offer: ValueField[AnyOffer | None] = ValueField(Offer, null=True)
    first_day = models.DateField(null=True, editable=False, help_text="Copied from the offer.")
    last_day = models.DateField(null=True, editable=False, help_text="Copied from the offer.")
    record: ValueField[Record | None] = ValueField(Record, null=True)
    record_id = models.CharField(
        max_length=255, blank=True, db_index=True, help_text="By which a webhook finds it."
    )
    agreed: ValueField[CancellationTerms | None] = ValueField(
        CancellationTerms, null=True, help_text="On which someone consented to its cancellation."
    )
    retimed_at = models.DateTimeField(null=True, help_text="When the airline last moved it.")
    accepted_at = models.DateTimeField(null=True, help_text="When its new times were accepted.")
    nudged_at = models.DateTimeField(null=True, help_text="Its supplier sent word: read it then.")
    reread = models.CharField(
        max_length=255, blank=True, help_text="An id or reference to read from the supplier next."
    )
    read_at = models.DateTimeField(null=True, help_text="When it was last asked for.")
    seen_at = models.DateTimeField(null=True, help_text="When that was last answered.")
    told = models.CharField(
        max_length=80, blank=True, help_text="Its `news` when the traveler last heard of it."
    )

    search = models.ForeignKey(Search, models.PROTECT, null=True, related_name="+")
    priced_at = models.DateTimeField(null=True)
    stale = models.BooleanField(default=False, help_text="The offer must be found again.")
    times_found_again = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.offer.name if self.offer else "Company card"

    def set_offer(self, offer: AnyOffer | None) -> None:
        """Its days have columns too, so that a traveler's trips can be found by date."""
        self.offer = offer
        if offer:
            self.first_day, self.last_day = offer.first_day, offer.last_day

    @cached_property
    def attempts(self) -> list["Step"]:
        """Its steps, oldest first. A unit of work keeps this list current."""
        return list(self.steps.all())

    @property
    def step_in_doubt(self) -> "Step | None":
        return next((step for step in self.attempts if step.status == StepStatus.IN_DOUBT), None)

    def take_over(self, step: "Step") -> None:
        step.reservation.attempts.remove(step)
        step.reservation = self
        self.attempts = sorted([*self.attempts, step], key=lambda attempt: attempt.pk)

    @property
    def status(self) -> Status | None:
        return self.record.status if self.record else None

    @property
    def place(self) -> tuple[int, str]:
        return self.traveler_id or 0, self.slot

    @property
    def is_exchange(self) -> bool:
        """It takes over the order of the reservation that it replaces."""
        return self.offer is not None and self.offer.is_exchange

    @property
    def paid(self) -> Money:
        """After a change, an order's own total may leave out the airline's fee."""
        return self.record.amount if self.record and not self.is_exchange else self.amount

    @property
    def returned(self) -> Money:
        """The money that its cancellation brought back."""
        record = self.record
        if record is None or record.status not in (Status.VOIDED, Status.CANCELLED):
            return self.amount * 0
        return record.amount - (record.penalty or record.amount * 0)

    @property
    def forfeited(self) -> Money | None:
        """What the supplier kept, and gave no credit for."""
        if self.record is None or self.record.penalty is None:
            return None
        kept = self.record.penalty
        credited = (credit.amount for credit in self.record.credits)
        alike = (amount for amount in credited if amount.currency == kept.currency)
        anew = Money.total(alike, kept.currency) - (self.record.paid_by_credit or kept * 0)
        return max(kept - max(anew, kept * 0), kept * 0)

    @property
    def has_begun(self) -> bool:
        if self.offer is None:
            return False
        today = self.traveler.today if self.traveler else timezone.localdate()
        return PRODUCTS[self.kind].has_begun(self.offer, timezone.now(), today)

    @property
    def can_be_cancelled(self) -> bool:
        bought = self.status in (Status.TICKETED, Status.BOOKED)
        ours = self.quote_id is not None and not self.is_booked_elsewhere
        return bought and ours and not self.has_begun

    @property
    def is_booked_elsewhere(self) -> bool:
        return self.offer is not None and self.offer.is_booked_elsewhere

    @property
    def shown_status(self) -> str | None:
        """The supplier's status, unless a write since then may have changed it."""
        if self.status is Status.EXCHANGED:
            return None
        if self.is_in_doubt or self.status is Status.PENDING:
            return CHECKING
        return Status.HELD if self.status is Status.QUEUED else self.status

    @property
    def shown_seats(self) -> Seats | None:
        return self.record.seats if self.record and self.is_live and self.offer else None

    @property
    def condition(self) -> str:
        """The status that the traveler is told. Empty if it never existed at the supplier."""
        if self.is_in_doubt:
            return CHECKING
        if self.record:
            seats = f", seats {self.record.seats}" if self.lacks_seats else ""
            return f"{self.status}{seats}"
        return LOST if any(step.status == StepStatus.ABSENT for step in self.attempts) else ""

    @property
    def news(self) -> str:
        """A summary of what the traveler should know. A change in it triggers a notification."""
        record, details = self.record, ""
        if record and record.paid_without_ticket and self.is_live:
            details += ", no number"
        if record and record.unreturned:
            details += f", {record.unreturned.amount} less"
        if self.retimed_at and self.offer and self.is_live:
            times = PRODUCTS[self.kind].timetable(self.offer)
            details += f", times {hashlib.sha256(times.encode()).hexdigest()[:8]}"
        if self.missing_extras:
            details += f", {len(self.missing_extras)} lost"
        if record and record.refunded:
            details += f", {record.refunded.amount} back"
        return f"{self.condition}{details}"

    @property
    def is_in_doubt(self) -> bool:
        return self.step_in_doubt is not None

    @property
    def is_watched_for(self) -> bool:
        """Whether a write that was given up for lost would be found if it landed late."""
        return not any(step.doubt == Doubt.PERSON for step in self.attempts)

    @property
    def is_secured(self) -> bool:
        return self.status in (Status.TICKETED, Status.BOOKED) and not self.lacks_seats

    @property
    def lacks_seats(self) -> bool:
        """It stands at a GDS, but the airline or hotel has not confirmed what was asked for."""
        return self.shown_seats not in (None, Seats.CONFIRMED)

    @property
    def missing_extras(self) -> list[Extra]:
        """The seats and bags that were bought with it, and that its supplier does not show."""
        offer, record = self.offer, self.record
        return extras.missing(offer, record) if offer and record and self.is_secured else []

    @property
    def was_denied_seats(self) -> bool:
        """Whether ticketing found no seats. The stored record may be too old to show that."""
        return any(step.recovery == Recovery.REPLACE_OFFER for step in self.attempts)

    @property
    def is_live(self) -> bool:
        return self.status is not None and self.status.live

    @property
    def is_left_over(self) -> bool:
        penalty = self.record.penalty if self.record else None
        may_stand = self.is_live or self.is_in_doubt
        return is_left_over(self.desired_state, may_stand, penalty, self.agreed)


class PurchaseLock(models.Model):
    """Locked while a purchase for this person begins, so that two never begin unseen by each other.

    The person's own row cannot serve: deactivating someone locks it before their bookings.
    """

    traveler = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    taken_at = models.DateTimeField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Purchase lock of person {self.pk}"


class AirlineCredit(models.Model):
    """What a cancelled ticket left to spend with the airline. Use elsewhere is not reported."""

    reservation = models.ForeignKey(Reservation, models.CASCADE, related_name="credits")
    code = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    amount: ValueField[Money] = ValueField(Money)
    expires_on = models.DateField(null=True, help_text="Empty if the airline did not say.")
    used_at = models.DateTimeField(null=True, blank=True)
    supplier_id = models.CharField(
        max_length=255, blank=True, default="", help_text="Set if its supplier takes it as payment."
    )
    spent_on = models.ForeignKey(Reservation, models.SET_NULL, null=True, related_name="+")
    warned_on = models.DateField(null=True, help_text="When its owner last heard of its expiry.")

    class Meta:
        ordering = [models.F("expires_on").asc(nulls_last=True), "pk"]
        indexes = [
            models.Index(
                fields=["expires_on"], condition=models.Q(used_at=None), name="credit_unused"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.amount})"


class Step(TrackedModel):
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
