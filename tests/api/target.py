"""The API as schemathesis sees it, over WSGI, with real tokens and trips in several states."""

import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from bookings.models import Booking
from tests.bookings.extras import extras_of
from tests.plans.trips import TWO_CITIES
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, Trip
from travelagent.demo.company import issue_tokens

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
ROLES = {"approval": "approver", "audit": "compliance"}


class Target:
    def __init__(self, world):
        self.world, self.tokens = world, issue_tokens(world.people)
        self.schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", WSGIHandler())
        self.operations = {
            result.ok().definition.raw["operationId"].removeprefix("bookings_"): result.ok()
            for result in self.schema.get_all_operations()
        }
        self.trips = self._trips(world)
        self.good = self._good_requests()
        flight = self.trips["quoted"].option("flight", holdable=True)
        extras_of(self.trips["quoted"], flight)  # Until they are listed, the answer is 202.
        self.queries = {"extras_retrieve": {"option": flight["id"]}}

    def _trips(self, world):
        waiting = world.ask(NEEDS_APPROVAL)
        waiting.select(waiting.option("flight", policy="needs_approval"), reason="Rest").confirm()
        months = ("March", "April", "May")
        confirmed, cancelling, changing = (world.book(room=None, month=name) for name in months)
        cancelling.quote_cancellation()
        changing.quote_change("flight", return_date="2027-05-13")
        offered = world.ask().row
        unused = offered.dialogue.replace(unused=("a cot",))
        Booking.objects.filter(pk=offered.pk).update(dialogue=unused)
        return {
            "offered": Trip(world, str(offered.pk), "traveler"),
            "planned": world.ask(TWO_CITIES),
            "quoted": world.ask(FLIGHT_ONLY).choose(),
            "waiting": waiting,
            "confirmed": confirmed,
            "cancelling": cancelling,
            "changing": changing,
        }

    def _good_requests(self):
        """For each operation, a trip and a body with which it succeeds."""
        trips, party = self.trips, {"travelers": [self.world.people["traveler"].pk]}
        option = trips["offered"].option("flight", holdable=True)["id"]
        part = trips["confirmed"].part("flight")["id"]
        selection = {"options": [option], "reason": "", "ground": None, "answers": {}}
        decision = {"quote": trips["waiting"]["quote"]["digest"], "decision": "approve"}
        desk_request = {"reservations": [part], "wish": "cancel", "note": ""}
        cancellation = {"quote": trips["cancelling"]["cancellation_quote"]["digest"]}
        return {
            "list": (None, None),
            "travelers_list": (None, None),
            "create": (None, {"message": FLIGHT_ONLY, **party}),
            "retrieve": ("planned", None),
            "options_list": ("offered", None),
            "extras_retrieve": ("quoted", None),
            "recommendation_retrieve": ("offered", None),
            "audit_retrieve": ("confirmed", None),
            "travelers_create": ("offered", party),
            "messages_create": ("offered", {"message": "anything cheaper?"}),
            "selection_create": ("offered", selection),
            "confirmation_create": ("quoted", {"quote": trips["quoted"]["quote"]["digest"]}),
            "credit_create": ("quoted", {"quote": trips["quoted"]["quote"]["digest"], "use": True}),
            "addition_create": (
                "confirmed",
                {"origin": "SFO", "destination": "LAX", "depart_date": "2027-03-10"},
            ),
            "approval_create": ("waiting", {**decision, "comment": ""}),
            "cancellation_quote_create": ("confirmed", {"reservations": [part]}),
            "cancellation_create": ("cancelling", cancellation),
            "change_create": ("confirmed", {"reservation": part, "return_date": "2027-03-13"}),
            "desk_request_create": ("confirmed", desk_request),
            "remarks_create": ("offered", {"words": "a cot", "to": "hotel"}),
            "dismissal_create": ("offered", {"words": "a cot"}),
            "withdrawal_create": ("changing", None),
        }

    def case(self, name, **changes):
        """The good request, with some of its parts replaced."""
        trip, body = self.good[name]
        parts = {"path_parameters": {"id": self.trips[trip].id}} if trip else {}
        parts |= {"body": body, "media_type": "application/json"} if body else {}
        parts |= {"query": self.queries[name]} if name in self.queries else {}
        return self.operations[name].Case(**parts | changes)

    def send(self, case, *, then_work=False, headers=None, **options):
        """Check the answer against the schema. Whatever the request did is then undone."""
        role = ROLES.get(case.path.split("/")[-2], "traveler")
        token = {"Authorization": f"Bearer {self.tokens[role]}"}
        with self.world.rewinding():
            response = case.call(headers=token | (headers or {}), **options)
            case.validate_response(response, checks=CHECKS)
            if then_work and case.method == "POST" and response.status_code < 300:
                self.world.run()
                assert not self.world.worker_raised
                after = self.case("retrieve", path_parameters={"id": response.json()["id"]})
                after.call_and_validate(headers=token, checks=CHECKS)
        return response
