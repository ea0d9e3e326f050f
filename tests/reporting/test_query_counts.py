"""List pages and the dashboard make as many queries for a large company as for a small one."""

from collections import Counter

import pytest
from django.contrib import admin
from django.db import connection
from django.urls import reverse

from benchmarks.population import STORIES, fill, record_samples
from bookings.models import AttemptFact, Booking, PresenceFact, PurchaseFact
from bookings.reporting import facts
from tests.reporting.reading import signed_in

MOST_REPEATS = 2
"""Of one statement on one page. More is a query for each row."""


def pages():
    ours = (model._meta for model in admin.site._registry if model._meta.app_label == "bookings")
    lists = [reverse(f"admin:bookings_{meta.model_name}_changelist") for meta in ours]
    return {
        "compliance": ["/admin/", *lists, "/admin/bookings/case/?status=closed"],
        "travel_manager": ["/api/v1/bookings/"],
        "traveler": ["/", "/api/v1/bookings/"],
        "approver": ["/", reverse("bookings:inbox"), "/api/v1/bookings/"],
    }


def queries(client, url):
    made = Counter()

    def count(execute, sql, *args):
        made[sql] += 1
        return execute(sql, *args)

    with connection.execute_wrapper(count):
        assert client.get(url).status_code == 200, url
    statement, repeats = made.most_common(1)[0]
    assert repeats <= MOST_REPEATS, f"{url} repeats {statement}"
    return made.total()


def counts(clients):
    return {(role, url): queries(clients[role], url) for role in clients for url in pages()[role]}


def stored_facts(booking):
    tables = (PurchaseFact, AttemptFact, PresenceFact)
    rows = (row for table in tables for row in table.objects.filter(booking=booking).values())
    return [row | {"id": None} for row in rows]


@pytest.mark.long
@pytest.mark.parametrize(
    ("stories", "few", "many"),
    [
        (["awaiting approval", "with the desk", "cancelled"], 3, 40),
        pytest.param(STORIES, 100, 10_000, marks=pytest.mark.slow),
    ],
)
def test_no_page_makes_more_queries_as_bookings_pile_up(world, stories, few, many):
    samples = record_samples(world, stories)
    clients = {role: signed_in(world, role) for role in pages()}
    fill(samples, few, people=few * 10)
    clients["compliance"].get("/admin/")  # A process reads some things once.
    before = counts(clients)

    fill(samples, many)

    assert Booking.objects.count() == many
    assert counts(clients) == before

    # The copies are true to the product: it would write the same facts for them.
    for booking in Booking.objects.all()[many - 10 :]:
        copied = stored_facts(booking)
        facts.refresh(booking, booking.all_reservations())
        assert sorted(map(str, stored_facts(booking))) == sorted(map(str, copied))


def test_a_page_of_the_api_shows_each_booking_as_it_shows_alone(world):
    world.ask()
    world.book(room=None).quote_change("flight", return_date="2027-02-13")
    client = world.client()
    listed = client.get("/api/v1/bookings/").json()["results"]
    assert all(trip["options"] for trip in listed)
    assert listed == [client.get(f"/api/v1/bookings/{trip['id']}/").json() for trip in listed]
