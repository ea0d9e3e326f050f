import json
from datetime import UTC, datetime

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.urls import reverse
from django.utils import timezone

from audit.log import erase, record
from audit.models import Event
from audit.sealing import seal_all
from tests.audit.plugin import triggers_lifted
from tests.audit.samples import TYPED, record_booking
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role


@pytest.fixture(autouse=True)
def _signed_in(client, officer):
    client.force_login(officer)


def timeline(client, chain, **query):
    response = client.get(reverse("admin:audit_timeline", args=[chain]), query)
    assert response.status_code == 200
    return " ".join(response.text.split())


def search(client, **query):
    response = client.get(reverse("admin:audit_chain_changelist"), query)
    return [chain.name for chain in response.context["cl"].result_list]


def downloads():
    return [event.payload for event in Event.objects.filter(type="export.downloaded")]


@pytest.mark.parametrize(
    "query",
    [
        {"q": "sample colleague"},
        {"q": "colleague@example.com"},
        {"q": "ab12cd"},
        {"q": "confirmed"},
        {"q": "2025-03-04"},
        {"state": "confirmed"},
        {"opened_at__year": 2025},
    ],
    ids=str,
)
def test_an_officer_finds_a_booking_by_traveler_reference_state_or_date(client, chain, query):
    colleague = User.objects.create_user(
        "colleague@example.com", first_name="Sample", last_name="Colleague"
    )
    with time_machine.travel(datetime(2025, 3, 4, 12, tzinfo=UTC)):
        wanted = record_booking(colleague, reference="AB12CD")
        record(wanted, "state.changed", {"to": "confirmed"})

    assert search(client, **query) == [wanted]


def test_the_list_can_be_kept_to_bookings_or_to_the_rest(client, chain):
    assert search(client, kind="booking") == [chain]
    assert search(client, kind="other") == ["policy"]


def test_the_timeline_tells_what_was_said_and_why(client, chain):
    page = timeline(client, chain)

    assert "Gatekeeper:</strong> $1,200 of flights is above the $1,000 limit" in page
    assert f"<blockquote>{TYPED}</blockquote>" in page
    assert "Written by sample-model" in page
    assert "The chain is intact.</strong> 30 events, not sealed yet" in page
    seal_all()
    assert "sealed to the last" in timeline(client, chain)


def test_reading_a_timeline_is_recorded(client, chain, officer):
    timeline(client, chain)

    viewed = Event.objects.get(chain="exports", type="timeline.viewed").payload
    assert (viewed["chain"], viewed["actor"]) == (chain, officer.pk)


@pytest.mark.parametrize("content", ['{"summary":"Allowed."}', "not JSON", '{"a":NaN}'])
def test_the_timeline_names_the_event_that_was_changed(client, chain, content):
    with triggers_lifted():
        Event.objects.filter(chain=chain, seq=8).update(content=content)

    assert "This chain is broken.</strong> Event 8: its contents" in timeline(client, chain)


def test_an_erased_booking_keeps_its_outline_and_is_not_found_by_name(client, chain):
    erase(chain, reason="the traveler asked")

    page = timeline(client, chain)

    assert page.count("<em>contents erased</em>") == 30
    assert "The chain is intact" in page
    assert "Sample Traveler" not in page
    assert search(client, q="Sample") == search(client, q="traveler@example.com") == []


def test_recorded_text_stays_text(client, db):
    markup = "<img src=x>"
    fields = "summary text subject to rule model reference generated policy_version"
    payload = dict.fromkeys(fields.split(), markup) | {"traveler": {"name": markup}}
    for kind in ("booking.opened", "message.shown", "state.changed", markup):
        record("booking:1", kind, payload | {"reader": {"name": markup}})

    for page in (timeline(client, "booking:1"), client.get("/admin/audit/chain/").text):
        assert "&lt;img src=x&gt;" in page
        assert markup not in page


def test_a_long_chain_is_shown_a_page_at_a_time(client, chain, monkeypatch):
    monkeypatch.setattr("audit.admin.EVENTS_PER_PAGE", 20)

    assert timeline(client, chain, page=2).count('class="audit-event"') == 10


def test_a_bookings_download_verifies_and_is_recorded(client, chain, officer, verify_audit):
    response = client.get(reverse("admin:audit_download", args=[chain]))

    assert response["Content-Disposition"] == f'attachment; filename="booking-{chain[8:]}.json"'
    assert "no-store" in response["Cache-Control"]
    assert verify_audit(response.content).startswith("Intact: 30 events")
    assert [(download["chain"], download["actor"]) for download in downloads()] == [
        (chain, officer.pk)
    ]


def test_a_date_ranges_download_streams_verifies_and_is_recorded(client, chain, verify_audit):
    days = dict.fromkeys(["first_day", "last_day"], timezone.localdate())

    response = client.get(reverse("admin:audit_download_range"), days)

    assert [download["count"] for download in downloads()] == [1]
    content = b"".join(response.streaming_content)
    assert json.loads(content)["chain"] == chain
    assert verify_audit(content).startswith("Intact")


@pytest.mark.parametrize(
    ("first_day", "last_day", "message"),
    [
        ("2020-01-02", "2020-01-01", "The last day is before the first."),
        ("2020-01-01", "2020-01-02", "No booking was opened on those days."),
        ("2020-02-30", "2020-03-01", "Enter a valid date."),
        ("01/02/2020", "2020-03-01", "Enter a valid date."),
    ],
)
def test_unusable_dates_are_explained(client, chain, first_day, last_day, message):
    days = {"first_day": first_day, "last_day": last_day}

    assert message in client.get(reverse("admin:audit_download_range"), days).text
    assert downloads() == []


@pytest.mark.parametrize("name", ["booking:unknown", "a\0b"], ids=ascii)
def test_an_unknown_chain_is_not_found(client, name):
    for page in ("timeline", "download", "chain_change"):
        assert client.get(reverse(f"admin:audit_{page}", args=[name])).status_code == 404


def test_only_officers_may_read_or_download(client, chain, traveler):
    urls = [reverse(f"admin:audit_{page}", args=[chain]) for page in ("timeline", "download")]
    urls += [reverse("admin:audit_chain_change", args=[chain]), "/admin/audit/chain/"]
    urls += [reverse("admin:audit_download_range"), "/admin/audit/checkpoint/"]
    manager = User.objects.create_user("travel-manager@example.com", is_staff=True)
    manager.groups.add(Group.objects.get(name=Role.TRAVEL_MANAGER))

    for user, status in [(manager, 403), (traveler, 302)]:
        client.force_login(user)
        assert {client.get(url).status_code for url in urls} == {status}
    assert not Event.objects.filter(chain="exports").exists()


def test_not_even_a_superuser_can_add_change_or_delete(client, chain):
    seal_all()
    client.force_login(User.objects.create_superuser("admin@example.com"))
    pages = ["chain/add", f"chain/{chain}/delete", "checkpoint/1/change", "checkpoint/1/delete"]

    assert {client.post(f"/admin/audit/{page}/").status_code for page in pages} == {403}
