"""A company in which everything belongs to `traveler`, and is marked so that a leak shows."""

from datetime import time, timedelta

from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client

from audit.sealing import seal_all
from bookings.models import (
    Absence,
    AirlineCredit,
    Booking,
    CompanyCard,
    Erasure,
    FaqEntry,
    LegalHold,
    NegotiatedFare,
)
from bookings.reporting import facts
from policy.models import ExchangeRate, FareFamily
from tests.hotels.asking import save_office
from tests.world import NEEDS_APPROVAL, RETURN_TRIP
from travelagent.accounts import guests
from travelagent.accounts.models import ApiToken, User
from travelagent.accounts.roles import Role
from travelagent.domain.people import Documents
from travelagent.domain.trips import Appointment
from travelagent.suppliers.protocols import SavedCard

ANONYMOUS, LEAVER = "anonymous", "leaver"
ROLES = (
    ANONYMOUS,
    LEAVER,
    "colleague",
    "traveler",
    "arranger",
    "approver",
    "travel_manager",
    "compliance",
    "privacy",
)
KNOWN_TRAVELER = "987654321"
UNWATCHED = ("django_session", "audit_", "bookings_idempotentrequest", "django_admin_log")


class Company:
    def __init__(self, world):
        self.world, self.people = world, world.people
        owner = self.people["traveler"]
        owner.phone, owner.documents = (
            "+447700900123",
            Documents(known_traveler_number=KNOWN_TRAVELER),
        )
        owner.save()
        self.people["privacy"] = User.objects.create_user("privacy@example.com", is_staff=True)
        self.people["privacy"].groups.add(Group.objects.get(name=Role.PRIVACY))
        self.people[LEAVER] = User.objects.create_user("leaver@example.com")
        owner.arrangers.add(self.people[LEAVER])
        self.guest = guests.save_new_guest(
            guests.new_guest(owner, contact_email="guest@example.org")
        )
        self._book(world)
        self._fill_other_tables(owner)
        self.clients = {role: self._client(role) for role in ROLES}
        User.objects.filter(pk=self.people[LEAVER].pk).update(is_active=False)

    def _book(self, world):
        cancelled = world.book("unvoidable", None).cancel()
        stuck = world.ask().choose(prepaid=True)
        world.arm("hotel.book", "refuse")
        world.arm("flight.cancel", "refuse")
        stuck.confirm()
        booked = world.book(month="March")
        booked.quote_cancellation()
        waiting = world.ask(NEEDS_APPROVAL)
        waiting.select(waiting.option("flight", policy="needs_approval"), reason="knee").confirm()
        self.trips = [booked, world.ask(RETURN_TRIP.replace("February", "April")).choose(), waiting]
        self._add_wishes(self.trips[1].row)
        placed = [
            reservation
            for trip in (booked, stuck, cancelled)
            for reservation in trip["reservations"]
        ]
        self.trip_secrets = [
            *(part["reference"] for part in placed),
            *(trip.id for trip in (*self.trips, stuck, cancelled)),
            AirlineCredit.objects.get().code,
        ]
        self.bodies = {trip.id: self._body(trip.read()) for trip in self.trips}

    def _add_wishes(self, booking):
        meeting = Appointment(first_day=booking.request.depart_date, starts_at=time(18))
        request = booking.request.replace(seat="aisle", appointment=meeting)
        dialogue = booking.dialogue.replace(request=request, unused=("a cot",))
        Booking.objects.filter(pk=booking.pk).update(dialogue=dialogue)

    def _fill_other_tables(self, owner):
        people, today = self.people, owner.today
        ApiToken.objects.issue(owner, name="Secret laptop")
        later = {"first_day": today + timedelta(30), "last_day": today + timedelta(31)}
        absence = Absence.objects.create(approver=owner, cover=people["approver"], **later)
        card = SavedCard(customer="cus_sandbox", payment_method="pm_card_visa", label="Visa")
        CompanyCard.objects.create(card=card, saved_by=people["travel_manager"], checkout_id="cs")
        FaqEntry.objects.create(question="Is there parking?", answer="Yes.")
        save_office()
        NegotiatedFare.objects.create(airline="QF", code="ACME1")
        LegalHold.objects.create(person=owner, reason="Audit", ends_on=today + timedelta(9))
        Erasure.objects.create(person=people[LEAVER])
        FareFamily.objects.create(name="Saver")
        ExchangeRate.objects.create(day=today, base="EUR", quote="USD", rate=1)
        seal_all()
        facts.refresh_stale()  # As beat would. Otherwise the first page to show them does.
        self.parameters = {
            "bookings:end_absence pk": absence.pk,
            "bookings:profile_of pk": owner.pk,
            "bookings:remove_arranger pk": people["arranger"].pk,
            "bookings:remove_guest pk": self.guest.pk,
            "bookings:mark_credit pk": AirlineCredit.objects.get().pk,
            "pk": self.trips[0].part("flight")["id"],
            "token_id": owner.api_tokens.get().pk,
            "name": self.trips[0].row.chain,
            "id": owner.pk,
            "number": 1,
            "app_label": "bookings",
            "key": "no-such-key",
            "uidb36": "0",
            "token": "unsigned",
        }

    def _client(self, role):
        client = Client()
        if role != ANONYMOUS:
            client.force_login(self.people[role])
        return client

    def _body(self, trip):
        """All that any route could want, so that only its guard stands in the way."""
        digest = (trip["cancellation_quote"] or trip["quote"])["digest"]
        picks = {
            option["kind"]: option["id"]
            for option in trip["options"]
            if option["policy"] == "allowed"
        }
        parts = [reservation["id"] for reservation in trip["reservations"]] or [1]
        return {
            **dict.fromkeys(("message", "text"), "cancel"),
            **dict.fromkeys(("quote", "digest"), digest),
            **picks,
            "options": [*picks.values()] or ["none"],
            "travelers": [self.people["traveler"].pk, self.guest.pk],
            "decision": "approve",
            "reservation": parts[0],
            "reservations": parts[:1],
            "parts": parts[:1],
            "wish": "cancel",
            "id": "seat:aisle",
            "minutes_before": 30,
            "words": "a cot",
            "origin": "SFO",
            "destination": "LAX",
            "depart_date": "2027-03-09",
            "return_date": "2027-03-13",
            "day-1": "2027-03-13",
            **dict.fromkeys(("post", "asks_who", "used", "use"), "yes"),
        }

    def row_of(self, model):
        return self.people["traveler"] if model is User else model._default_manager.first()

    def rows(self):
        found = {}
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                if not table.startswith(UNWATCHED):
                    cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
                    found[table] = {str(row) for row in cursor.fetchall()}
        return found
