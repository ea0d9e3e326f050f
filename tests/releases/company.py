"""A small company that has used every part of the product."""

from datetime import date, timedelta
from io import StringIO

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.test import Client, override_settings

from bookings import worker
from bookings.messaging.model_usage import count_call
from bookings.models import Absence, Case, FaqEntry, LegalHold
from bookings.operations import reconciliation
from bookings.privacy.erasure import request_erasure
from bookings.services import desk, profiles
from policy.models import ExchangeRate, FareFamily
from tests.bookings.test_company_card import save_at_stripe, signed_in
from tests.plans.trips import booked_plan
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL
from travelagent.accounts import guests, invitations
from travelagent.accounts.models import User
from travelagent.domain.people import Documents, Loyalty, Passport

DOCUMENTS = Documents(
    passport=Passport(number="X00000001", country="US", expires_on=date(2035, 1, 1)),
    known_traveler_number="987654321",
    loyalty=(Loyalty(airline="UA", number="AB123456"),),
)


def fill(world):
    """Return the trip with the longest story, whose evidence is worth exporting."""
    _people(world)
    manager = signed_in(world, "travel_manager")
    manager.get(save_at_stripe(world, manager))
    _erased_person(world)
    changed = _booked_trips(world)
    reconciliation.reconcile("duffel")
    _failed_trips(world)
    _unfinished_trips(world)
    _typed_in_by_staff(world)
    _kept_by_libraries(world.people["travel_manager"])
    world.send_mail()
    _mid_saga(world)
    return changed


def _details(label):
    return {
        "first_name": "Demo",
        "last_name": label,
        "born_on": date(1990, 6, 1),
        "gender": User.Gender.MALE,
        "phone": "+13125550101",
        "home_airport": "ORD",
    }


def _people(world):
    traveler = world.people["traveler"]
    traveler.documents = DOCUMENTS
    traveler.save()
    guest = guests.new_guest(traveler, contact_email="guest@example.org", **_details("Guest"))
    profiles.add_guest(guest, by=traveler)
    world.people["guest"] = guest
    newcomer = User.objects.create_user("newcomer@example.com")
    invitations.invite(User.objects.filter(pk=newcomer.pk), by=world.people["travel_manager"])


def _erased_person(world):
    world.people["leaver"] = User.objects.create_user("leaver@example.com", **_details("Leaver"))
    world.ask(FLIGHT_ONLY, role="leaver").say("never mind")
    assert request_erasure(world.people["leaver"], by=None).completed_at


def _booked_trips(world):
    changed = world.book()
    changed.quote_change("flight", return_date="2027-02-13").confirm()
    if changed["change"]:
        changed.decide("approve")
    world.book("unvoidable", None).cancel()
    party = world.ask(FLIGHT_ONLY, travelers=["traveler", "guest"]).choose().confirm()
    party.quote_cancellation()
    _airline_moves(world, party.part("flight"))
    booked_plan(world, role="colleague")
    _ask_approval(world).decide("approve")
    return changed


def _airline_moves(world, flight):
    printed = StringIO()
    call_command("register_webhook", stdout=printed)
    world.sandbox.disrupt(flight["reference"], minutes=95)
    with override_settings(DUFFEL_WEBHOOK_SECRET=printed.getvalue().strip().partition("=")[2]):
        for hook in world.sandbox.take_webhooks():
            Client().post("/webhooks/duffel/", hook.body, "application/json", headers=hook.headers)
    world.run()


def _ask_approval(world):
    trip = world.ask(NEEDS_APPROVAL)
    option = trip.option("flight", policy="needs_approval")
    return trip.select(option, reason="It fits the meeting.").confirm()


def _failed_trips(world):
    world.arm("hotel.book", "refuse")
    world.ask().choose().confirm()
    settled = _stuck(world)
    for case in Case.objects.filter(booking=settled.id, closed_at=None):
        desk.act(case.pk, desk.Action.ACCEPT, by=world.people["travel_manager"], text="Flying")
    world.run()
    _stuck(world)


def _stuck(world):
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    return trip.confirm()


def _unfinished_trips(world):
    world.ask("I need to go to Denver")
    world.ask(FLIGHT_ONLY)
    world.ask(FLIGHT_ONLY).choose()
    world.ask(FLIGHT_ONLY).say("never mind")
    body, headers = {"message": "A hotel in Boston"}, {"Idempotency-Key": "first"}
    world.client().post("/api/v1/bookings/", body, headers=headers)
    _ask_approval(world)
    with override_settings(FLIGHT_SUPPLIERS=["amadeus"], AMADEUS_TICKETING="queue"):
        queued = world.ask(FLIGHT_ONLY)
        queued.select(queued.option("flight"), reason="It fits the meeting.").confirm()


def _typed_in_by_staff(world):
    """Rows that the admin's plain forms write, with no service behind them."""
    people = world.people
    today, later = people["traveler"].today, people["traveler"].today + timedelta(30)
    Absence.objects.create(
        approver=people["approver"], cover=people["arranger"], first_day=later, last_day=later
    )
    LegalHold.objects.create(person=people["colleague"], reason="A dispute", ends_on=later)
    FareFamily.objects.create(name="Saver")
    ExchangeRate.objects.create(day=today, base="EUR", quote="USD", rate="1.0843")
    entry = FaqEntry.objects.create(question="Is parking paid for?", answer="Yes, at the airport.")
    LogEntry.objects.log_actions(people["travel_manager"].pk, [entry], ADDITION)
    people["arranger"].user_permissions.add(Permission.objects.get(codename="view_faqentry"))
    count_call(input_tokens=900, output_tokens=60)


def _kept_by_libraries(person):
    TOTP.activate(person, generate_totp_secret())
    address, _ = EmailAddress.objects.get_or_create(user=person, email=person.email)
    EmailConfirmation.create(address)
    app = SocialApp.objects.create(provider="openid_connect", name="Sample", client_id="sample")
    account = SocialAccount.objects.create(user=person, provider="sample", uid="1")
    SocialToken.objects.create(app=app, account=account, token="throwaway")


def _mid_saga(world):
    """Its worker has died with the hold placed, and the next write's outcome unknown."""
    trip = world.ask().choose().confirm(wait=False)
    holds = len(world.calls("flight.hold"))
    held = worker.claim(trip.row.pk)
    while len(world.calls("flight.hold")) == holds:
        held = worker.record(held, held.job.call())
