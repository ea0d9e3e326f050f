import pytest
from django.apps import apps
from django.core import serializers

from audit.evidence.errors import EvidenceError
from audit.evidence.verifier import verify
from audit.export import export_chain
from audit.log import erase, record
from audit.models import Chain, Event
from audit.timeline import open_timeline
from tests.audit.samples import record_booking


def dump():
    models = apps.get_app_config("audit").get_models()
    return serializers.serialize("json", [row for model in models for row in model.objects.all()])


def test_erasure_leaves_nothing_of_the_traveler_in_the_audit_tables(export, chain, officer):
    open_timeline(Chain.objects.get(name=chain), by=officer)
    personal = ["Sample Traveler", "traveler@example.com", "Paddington", "RZ4K9Q"]
    personal += [event["salt"] for event in export["events"]]
    assert all(text in dump() for text in personal)

    assert erase(chain, reason="the traveler asked", actor=officer) == 30

    after = dump()
    assert [text for text in personal if text in after] == []
    assert Chain.objects.get(name=chain).traveler_id is None


def test_an_erased_chain_still_verifies_and_says_what_is_gone(chain, officer):
    erase(chain, reason="the traveler asked", actor=officer)

    export = export_chain(chain, by=officer)

    assert "What 30 erased events said. Their types and times hold." in verify([export]).unchecked
    [erasure] = export["report"]["erasures"]
    assert (erasure["reason"], erasure["actor"]) == ("the traveler asked", officer.pk)
    assert export["report"]["final_state"] == "rolled_back"


def test_erasure_touches_no_other_chain(chain, traveler):
    other = record_booking(traveler)
    erase(chain, reason="retention")

    assert not Event.objects.filter(chain=other, content="").exists()


def test_erasing_again_does_nothing_until_there_is_more_to_erase(chain, officer):
    erase(chain, reason="retention")
    assert erase(chain, reason="retention") == erase("booking:unknown", reason="retention") == 0

    record(chain, "email.sent", {"to": "traveler@example.com"})
    assert verify([export_chain(chain, by=officer)]).erased == 30
    assert erase(chain, reason="retention") == 2
    assert verify([export_chain(chain, by=officer)]).erased == 32


def test_contents_that_vanish_without_an_erasure_are_caught(chain, officer):
    Event.objects.filter(chain=chain, seq=8).update(content="", salt="")

    with pytest.raises(EvidenceError, match=r"event 8: .* no erasure is recorded"):
        verify([export_chain(chain, by=officer)])


def test_an_erasure_cannot_be_recorded_without_erasing(db):
    with pytest.raises(ValueError, match="Only erase"):
        record("booking:1", "chain.erased", {})
