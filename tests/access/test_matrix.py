"""Every role tries every route, by GET and by POST: nobody reads or changes what is not theirs.

The routes come from the URLconf, so a new one fails here until it is given a row.
"""

from dataclasses import dataclass, field

import pytest
from django.db import connection

from tests.access import expected
from tests.access.company import KNOWN_TRAVELER, ROLES, Company
from tests.access.routes import all_routes

TURNED_AWAY = (401, 403, 404, 405)
WRITES = ("INSERT", "UPDATE", "DELETE")


@dataclass
class Found:
    admitted: set = field(default_factory=set)
    changed: set = field(default_factory=set)
    problems: list = field(default_factory=list)


def try_route(company, route, before):
    found = Found()
    for url, trip in route.urls(company):
        for role in ROLES:
            for method in ("get", "post"):
                with company.world.rewinding():
                    attempt(company, found, before, role, method, url, company.bodies[trip.id])
    return found


def attempt(company, found, before, role, method, url, body):
    client = company.clients[role]
    cookies = client.cookies.copy()
    options = {"content_type": "application/json"} if url.startswith("/api/") else {}
    statements = []

    def watch(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        response = client.get(url) if method == "get" else client.post(url, body, **options)
        text = response.getvalue().decode(errors="replace").replace(url, "")
    client.cookies.clear()
    client.cookies.update(cookies)
    sent_to_sign_in = "login/" in response.get("Location", "")
    if response.status_code not in TURNED_AWAY and not sent_to_sign_in:
        found.admitted.add(role)
    secrets = {
        "a trip": (
            [secret for secret in company.trip_secrets if secret not in url],
            expected.TRIP_READERS,
        ),
        "a profile": (["7700900123", "guest@example.org"], expected.PROFILE_READERS),
        "a token": (["Secret laptop"], {"traveler"}),
        "a document": ([KNOWN_TRAVELER], set()),
    }
    for what, (marks, readers) in secrets.items():
        if role not in readers and any(mark in text for mark in marks):
            found.problems.append(f"{role} read {what} by {method} {url}")
    if any(statement.startswith(WRITES) for statement in statements):
        after = company.rows()
        # A new row of one's own harms nobody. One that hangs on the traveler's trips does.
        added = "".join(row for table in after for row in after[table] - before[table])
        theirs = any(trip.id.replace("-", "") in added.replace("-", "") for trip in company.trips)
        if theirs or any(before[table] - after[table] for table in before):
            found.changed.add(role)
            if method == "get":
                found.problems.append(f"{role} changed something by get {url}")


def check(world, routes):
    company = Company(world)
    before, problems = company.rows(), []
    for route in routes:
        found, wanted = try_route(company, route, before), expected.row_for(route)
        problems += found.problems
        if (found.admitted, found.changed) != wanted:
            problems.append(
                f"{route} admits {sorted(found.admitted)}, changed by {sorted(found.changed)}"
            )
    assert routes
    assert not problems, "\n".join(problems)


def test_every_route_has_a_row():
    assert [str(route) for route in all_routes() if expected.row_for(route) is None] == []


@pytest.mark.slow
def test_pages_and_the_api_admit_only_those_whose_business_it_is(small_world):
    check(small_world, [route for route in all_routes() if not route.name.startswith("admin:")])


@pytest.mark.slow
def test_the_admin_admits_only_the_roles_that_need_each_page(small_world):
    check(small_world, [route for route in all_routes() if route.name.startswith("admin:")])
