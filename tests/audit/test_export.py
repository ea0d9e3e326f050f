import json
from datetime import UTC, date, datetime

import jsonschema
import pytest
import time_machine
from django.utils import timezone

from audit.disclosure import notice_text
from audit.evidence.schema import json_schema
from audit.evidence.verifier import verify
from audit.export import RangeError, export_chain, export_range
from audit.log import record
from audit.models import Chain, Event
from audit.views import schema as schema_view
from tests.audit.samples import REQUEST, TYPED, publish_policy, record_booking


def test_an_export_fits_the_schema_that_anyone_can_fetch(export, rf):
    published = json.loads(schema_view(rf.get("/")).content)

    assert published == json_schema()
    jsonschema.Draft202012Validator(published).validate(export)


def test_an_export_reads_as_an_account_of_the_booking(export):
    report = export["report"]

    assert export["system"]["provider"] == export["system"]["deployer"] == "Sample Company"
    assert [notice["text"] for notice in report["disclosures"]] == [notice_text()]
    assert [reader["name"] for reader in report["readers"]] == ["built-in parser"]
    assert report["writers"] == ["sample-model"]
    assert report["request"] == REQUEST
    assert report["nodes"][-1]["verdict"] == "needs_approval"
    assert report["policy_versions"] == [1]
    assert report["consents"][0]["actor"] == report["traveler"]["id"]
    assert report["approvals"][-1]["decision"] == "approve"
    assert {write["step"] for write in report["writes"]} == {1, 2, 3}
    assert [write["step"] for write in report["compensations"]] == [4, 4, 4, 5, 5]
    assert report["messages"][0]["text"] == TYPED
    assert report["emails"][0]["subject"] == "Your trip was not booked"
    assert report["final_state"] == "rolled_back"


@pytest.mark.parametrize("value", [None, True, 7, "text", [[]], {"id": {}}])
def test_events_of_any_shape_export_and_verify(officer, value):
    names = "traveler to state reader verdict model policy_version step compensation reference at"
    kinds = "booking.opened state.changed node.collect message.shown write.settled not.yet.invented"
    for kind in kinds.split():
        record("booking:odd", kind, dict.fromkeys(names.split(), value))
        record("booking:odd", kind, {})

    assert verify([export_chain("booking:odd", by=officer)]).events == 12


def test_an_export_is_sealed_up_to_its_last_event(chain, officer):
    export_chain(chain, by=officer)
    last = record(chain, "case.opened", {})

    assert export_chain(chain, by=officer)["seals"][-1]["head"] == last.hash


def test_each_download_is_recorded_with_who_took_it(export, chain, officer):
    download = Event.objects.get(chain="exports").payload

    assert (download["chain"], download["actor"]) == (chain, officer.pk)
    assert download["id"] == export["export"]["id"]


def test_an_unknown_chain_is_neither_exported_nor_recorded(officer):
    with pytest.raises(Chain.DoesNotExist):
        export_chain("booking:unknown", by=officer)
    assert not Chain.objects.exists()


def test_an_export_embeds_only_the_policies_that_its_verdicts_name(traveler, officer):
    for version in (10, 1, 2):
        publish_policy(version)

    export = export_chain(record_booking(traveler, policy_version=1), by=officer)

    [policy] = export["policies"]
    assert policy["event"]["payload"]["version"] == 1
    assert "payload" not in policy["following"][0]
    assert not any("policy version" in note for note in verify([export]).unchecked)


def test_the_verifier_says_when_a_named_policy_is_absent(traveler, officer):
    export = export_chain(record_booking(traveler, policy_version=9), by=officer)

    assert "The rules of policy version 9, which the file lacks." in verify([export]).unchecked


def test_a_date_range_holds_the_bookings_opened_on_those_local_days(traveler, officer, settings):
    settings.TIME_ZONE = "America/Chicago"
    opened = {}
    for day, hour in [(9, 5), (9, 6), (11, 5), (11, 6)]:
        with time_machine.travel(datetime(2027, 2, day, hour, 30, tzinfo=UTC)):
            opened[day, hour] = record_booking(traveler)

    lines = export_range(date(2027, 2, 9), date(2027, 2, 10), by=officer)

    assert Event.objects.get(chain="exports").payload["count"] == 2
    exports = [json.loads(line) for line in lines]
    assert [export["chain"] for export in exports] == [opened[9, 6], opened[11, 5]]
    assert verify(exports).chains == 2


def test_a_booking_that_moves_on_while_its_range_streams_is_sealed_again(chain, officer):
    lines = export_range(date.min, date.max, by=officer)
    last = record(chain, "case.opened", {})

    [export] = map(json.loads, lines)

    assert export["head"]["hash"] == last.hash
    assert verify([export]).events == last.seq


def test_dates_that_cannot_be_exported_are_refused_and_not_recorded(chain, officer, monkeypatch):
    today = timezone.localdate()
    with pytest.raises(RangeError, match="before the first"):
        export_range(today, date.min, by=officer)
    with pytest.raises(RangeError, match="No booking"):
        export_range(date.max, date.max, by=officer)
    monkeypatch.setattr("audit.export.MAX_BOOKINGS_PER_RANGE", 0)
    with pytest.raises(RangeError, match="Choose fewer days"):
        export_range(today, today, by=officer)

    assert not Event.objects.filter(chain="exports").exists()
