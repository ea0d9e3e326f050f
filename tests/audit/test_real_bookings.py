"""What the agent really records makes an export that is complete, valid and intact."""

import json

import jsonschema
import pytest
from django.urls import reverse

from audit.disclosure import notice_text
from audit.evidence.schema import json_schema
from audit.evidence.verifier import verify


@pytest.mark.parametrize("final_state", ["confirmed", "rolled_back"])
def test_a_booking_made_through_the_api_exports_and_verifies(small_world, client, final_state):
    if final_state == "rolled_back":
        small_world.arm("hotel.book", "refuse")
    trip = small_world.ask().choose(prepaid=True).confirm()

    export = small_world.client("compliance").get(f"/api/v1/bookings/{trip.id}/audit/").json()

    jsonschema.validate(export, json_schema())
    assert verify([export]).events == len(export["events"])
    report = export["report"]
    assert report["final_state"] == final_state
    assert report["disclosures"][0]["text"] == notice_text()
    assert report["readers"][0]["name"] == "built-in parser"
    assert all(report[section] for section in ("request", "consents", "writes", "emails"))
    assert bool(report["compensations"]) == (final_state == "rolled_back")
    assert [message["text"] for message in report["messages"]] == [
        message["text"] for message in trip["messages"]
    ]
    assert len(export["policies"]) == len(report["policy_versions"]) == 1
    assert "[removed]" not in json.dumps(export)

    client.force_login(small_world.people["compliance"])
    page = client.get(reverse("admin:audit_timeline", args=[export["chain"]]))
    assert "The chain is intact" in page.text
