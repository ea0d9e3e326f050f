"""Whatever is done to an export, the verifier refuses it and names the place."""

import json
import re
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from audit.evidence.errors import EvidenceError
from audit.evidence.hashing import canonical, commit_to, hash_event
from audit.evidence.report import derive_report
from audit.evidence.verifier import verify
from audit.export import export_chain, export_range
from audit.log import erase, record
from audit.models import Chain, Checkpoint, Seal
from audit.sealing import seal_all
from tests.audit.plugin import triggers_lifted
from tests.audit.samples import publish_policy, record_booking

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
STRANGE = [None, True, False, 0, 1, -1, 0.5, 2**60, "", "x", "\ud800", [], {}, [{}], {"\ud800": 1}]


@pytest.fixture
def texts(traveler, officer):
    """Two exports as text. The second was erased, and has grown since."""
    publish_policy(1)
    publish_policy(2)
    chains = [record_booking(traveler, policy_version=version) for version in (1, 2)]
    erase(chains[1], reason="retention")
    for chain in chains:
        export_chain(chain, by=officer)
        record(chain, "node.reply", {"verdict": True, "policy_version": 1})
    return [json.dumps(export_chain(chain, by=officer)) for chain in chains]


def paths_in(value, path=()):
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, step)
            yield from paths_in(item, (*path, step))


def find(value, path):
    for step in path:
        value = value[step]
    return value


def nudge(value):
    """The smallest change that keeps a value's form."""
    match value:
        case bool():
            return int(value)
        case int() | float():
            return value + 1
        case str() if digit := re.search(r"\d(?=\D*$)", value):
            return value[: digit.start()] + str(int(digit[0]) ^ 1) + value[digit.end() :]
        case str():
            return value + " "
        case list():
            return [*value, value[-1] if value else None]
    return {**(value or {}), "added": 1}


def tamper(draw, export, path, donor):
    parent, step = find(export, path[:-1]), path[-1]
    ways = ["nudge", "replace", "drop", "splice"]
    ways += ["swap", "repeat", "truncate"] if isinstance(parent, list) else []
    match draw(st.sampled_from(ways)):
        case "nudge":
            parent[step] = nudge(parent[step])
        case "replace":
            parent[step] = draw(st.sampled_from(STRANGE))
        case "drop":
            del parent[step]
        case "splice":
            try:
                parent[step] = find(donor, path)
            except (LookupError, TypeError):
                assume(False)
        case "swap":
            other = draw(st.integers(0, len(parent) - 1))
            parent[step], parent[other] = parent[other], parent[step]
        case "repeat":
            parent.insert(step, parent[step])
        case "truncate":
            del parent[step:]


def refusal(*exports):
    with pytest.raises(EvidenceError) as caught:
        verify(exports)
    return caught.value


def first_changed_event(before, after):
    pairs = zip([*before["events"], "end"], [*after["events"], "end"], strict=False)
    return next(
        seq for seq, (old, new) in enumerate(pairs, 1) if json.dumps(old) != json.dumps(new)
    )


@pytest.mark.long
def test_any_edit_drop_reordering_truncation_or_splice_is_refused_and_placed(texts):
    originals = [json.loads(text) for text in texts]
    assert all(verify([original]).chains == 1 for original in originals)
    parts = [*originals[0], *["events"] * 8, *["report", "policies"] * 2]
    paths = [list(paths_in(original)) for original in originals]

    @settings(seeded, max_examples=600)
    @given(st.data(), st.integers(0, 1), st.sampled_from(parts))
    def check(data, which, part):
        export = json.loads(texts[which])
        path = data.draw(st.sampled_from([path for path in paths[which] if path[0] == part]))
        # Most paths are deep, and whole events and sections deserve their turn.
        path = path[: data.draw(st.integers(1, 8))]
        tamper(data.draw, export, path, donor=originals[1 - which])
        assume(json.dumps(export) != texts[which])

        place = refusal(export).place

        if part == "events" and len(path) > 1:
            seq = first_changed_event(originals[which], export)
            assert re.match(rf"event {seq}\b", place)
        elif path == ("signature",):
            # Another export's signature is valid itself, so the part that differs is named.
            assert place.startswith(("signature", "export"))
        else:
            assert place.startswith(part.replace("events", "event"))

    check()


def test_no_single_value_in_an_export_can_be_changed(traveler, officer):
    publish_policy(1)
    publish_policy(2)
    record("booking:1", "node.gatekeeper", {"verdict": True, "policy_version": 1}, actor=traveler)
    text = json.dumps(export_chain("booking:1", by=officer))

    for path in paths_in(json.loads(text)):
        export = json.loads(text)
        find(export, path[:-1])[path[-1]] = nudge(find(export, path))
        assert refusal(export).place.startswith(path[0].replace("events", "event")), path


def rehash(chain, event, **changes):
    event |= changes
    event["commitment"] = commit_to(canonical(event["payload"]), salt=event["salt"])
    header = {name: event[name] for name in ("seq", "type", "at", "commitment", "previous")}
    event["hash"] = hash_event(chain=chain, **header)


def test_an_edit_is_refused_however_many_hashes_are_redone(export, chain):
    events = export["events"]
    rehash(chain, events[7], payload={"verdict": "allowed"})
    export["report"] = derive_report(events)
    assert str(refusal(export)) == "event 9: does not follow from the event before it."

    for before, event in pairwise(events):
        rehash(chain, event, previous=before["hash"])
    assert "not what checkpoint 1 sealed" in str(refusal(export))


def test_an_export_cannot_be_shortened_or_extended(export, chain):
    *rest, last = export["events"]
    rehash(chain, added := dict(last), seq=31, previous=last["hash"])

    assert str(refusal(export | {"events": rest})) == "event 30: is missing: the chain had 30."
    assert "event 31: comes after the end" in str(
        refusal(export | {"events": [*rest, last, added]})
    )


def test_an_embedded_policy_must_be_whole_and_lead_to_its_seal(texts):
    blank, unlinked = json.loads(texts[0]), json.loads(texts[0])
    blank["policies"][0]["event"] |= {"payload": None, "salt": None}
    unlinked["policies"][0]["following"] = []

    assert str(refusal(blank)) == "policies[0]: its contents are missing."
    assert str(refusal(unlinked)) == "policies[0]: does not lead to its seal."


def test_an_event_cannot_be_hidden_as_if_it_had_been_erased(export):
    export["events"][7] |= {"payload": None, "salt": None}
    export["report"] = derive_report(export["events"])

    assert refusal(export).place == "event 8"


def test_erased_contents_cannot_be_put_back(export, chain, officer):
    erase(chain, reason="retention")
    erased = export_chain(chain, by=officer)
    erased["events"][2] = export["events"][2]
    erased["report"] = derive_report(erased["events"])

    assert refusal(erased).place == "event 3"


def test_an_export_whose_last_events_no_checkpoint_covers_is_refused(export, chain, officer):
    record(chain, "case.opened", {})
    Chain.objects.filter(name=chain).update(is_sealed=True)

    assert (
        str(refusal(export_chain(chain, by=officer)))
        == "event 31: is not sealed by any checkpoint."
    )


@pytest.mark.parametrize(
    ("model", "which", "change", "fault"),
    [
        (Seal, {"seq": 30}, {"path": []}, "the seal of event 30: is not part of checkpoint 1."),
        (Seal, {"chain": "policy"}, {"path": []}, "policies[0]: is not part of checkpoint 1."),
        (Checkpoint, {"number": 1}, {"size": 4}, "event 30: checkpoint 1 has a bad signature."),
        (Chain, {"length": 30}, {"head": "0" * 64}, "event 30: is not the head of the chain."),
    ],
)
def test_a_proof_forged_in_the_database_is_refused_though_the_server_signs_the_export(
    export, chain, officer, model, which, change, fault
):
    with triggers_lifted():
        model.objects.filter(**which).update(**change)

    assert fault in str(refusal(export_chain(chain, by=officer)))


def test_a_latest_checkpoint_forged_in_the_database_is_refused(chain, officer, monkeypatch):
    seal_all()
    with triggers_lifted():
        Checkpoint.objects.create(**Checkpoint.objects.values().get() | {"number": 2})
    monkeypatch.setattr("audit.export.seal_chains", lambda names: None)

    assert refusal(export_chain(chain, by=officer)).place == "as_of"


def test_any_change_to_the_order_or_number_of_a_ranges_bookings_is_refused(officer):
    for number in range(4):
        record(f"booking:{number}", "booking.opened", {})
    original, foreign = (
        [json.loads(line) for line in export_range(date.min, date.max, by=officer)]
        for _ in range(2)
    )
    assert verify(original).chains == 4

    @settings(seeded, max_examples=100)
    @given(st.integers(1, 4), st.lists(st.sampled_from(original + foreign), max_size=3))
    def check(kept, rest):
        exports = original[:kept] + rest
        assume(exports != original)
        pairs = zip([*exports, None], [*original, "end"], strict=False)
        first_wrong = next(seq for seq, (found, due) in enumerate(pairs, 1) if found != due)

        assert re.match(rf"export {first_wrong}\b", refusal(*exports).place)

    check()
    assert refusal(*original[1:]).place.startswith("export 1")
