import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from audit import tasks
from audit.adoption import current_signer
from audit.evidence import merkle
from audit.evidence.hashing import GENESIS, digest
from audit.export import export_chain
from audit.keys import create_if_missing, key_file, read_signer
from audit.log import record
from audit.models import Chain, Checkpoint, Event, Seal
from audit.sealing import seal_all
from tests.audit.plugin import triggers_lifted
from tests.audit.samples import publish_policy


@pytest.fixture
def outside(settings, tmp_path):
    settings.AUDIT_CHECKPOINT_DIR = str(tmp_path / "outside")
    return tmp_path / "outside"


def audit_key(*options):
    call_command("audit_key", *options, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def cut_back(chain, *, to, forget_checkpoints=False):
    """Do what the database's owner could, leaving the database consistent with itself."""
    with triggers_lifted():
        Event.objects.filter(chain=chain, seq__gt=to).delete()
        Seal.objects.filter(chain=chain, seq__gt=to).delete()
        if forget_checkpoints:
            Checkpoint.objects.filter(seals=None).delete()
    head = Event.objects.filter(chain=chain).values_list("hash", flat=True).last() or GENESIS
    Chain.objects.filter(name=chain).update(length=to, head=head, is_sealed=False)


@pytest.mark.parametrize("size", [1, 2, 3, 5, 6, 7, 8, 13])
def test_a_merkle_path_proves_its_own_leaf_at_its_own_position_only(size):
    leaves = [digest("test", bytes([number])) for number in range(size)]
    tree = merkle.Tree(leaves)

    proven = {
        (index, position)
        for index, leaf in enumerate(leaves)
        for position in range(size + 1)
        if merkle.includes(tree.root, leaf, position=position, size=size, path=tree.path(index))
    }

    assert proven == {(number, number) for number in range(size)}


def test_the_sealer_covers_what_has_grown_and_otherwise_signs_nothing(db, monkeypatch, settings):
    monkeypatch.setattr("audit.sealing.CHAINS_PER_CHECKPOINT", 2)
    for number in range(3):
        record(f"booking:{number}", "test", {})
    tasks.seal()
    tasks.seal()
    record("booking:1", "test", {})
    tasks.seal()

    assert [checkpoint.size for checkpoint in Checkpoint.objects.all()] == [2, 1, 1]
    assert list(Checkpoint.objects.last().seals.values_list("chain", "seq")) == [("booking:1", 2)]
    assert settings.CELERY_BEAT_SCHEDULE["seal"]["task"] == tasks.seal.name


def test_outside_checkpoints_confirm_an_honest_export(chain, officer, outside, verify_audit):
    export = export_chain(chain, by=officer)
    seal_all()

    printed = verify_audit(export, f"--checkpoints={outside}", f"--public-key={audit_key()}")

    assert printed.splitlines()[2:] == [
        "Not checked:",
        "- Whether what was recorded was true, and the server's clock right.",
    ]


def test_a_download_copies_its_checkpoint_out_at_once(
    chain, officer, outside, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        export = export_chain(chain, by=officer)

    [file] = outside.rglob("*.json")
    assert json.loads(file.read_text())["checkpoint"] == export["as_of"]


def test_only_outside_checkpoints_expose_a_rewritten_chain(chain, officer, outside, verify_audit):
    seal_all()
    record(chain, "approval.decided", {"decision": "reject"})
    seal_all()
    cut_back(chain, to=30)
    record(chain, "approval.decided", {"decision": "approve"})
    export = export_chain(chain, by=officer)
    seal_all()

    assert verify_audit(export).startswith("Intact")
    with pytest.raises(CommandError, match="event 31: rewritten since checkpoint 2"):
        verify_audit(export, f"--checkpoints={outside}")


@pytest.mark.parametrize("forget_checkpoints", [False, True])
def test_only_outside_checkpoints_expose_a_shortened_chain(
    chain, officer, outside, verify_audit, forget_checkpoints
):
    seal_all()
    for _ in range(3):
        record(chain, "case.opened", {})
        seal_all()
    cut_back(chain, to=30, forget_checkpoints=forget_checkpoints)
    export = export_chain(chain, by=officer)

    assert verify_audit(export).startswith("Intact")
    with pytest.raises(CommandError, match="event 31: is missing"):
        verify_audit(export, f"--checkpoints={outside}")


def test_outside_checkpoints_expose_a_rewritten_policy(chain, officer, outside, verify_audit):
    seal_all()
    cut_back("policy", to=0)
    publish_policy()

    with pytest.raises(CommandError, match=r"policies\[0\]: rewritten"):
        verify_audit(export_chain(chain, by=officer), f"--checkpoints={outside}")


def test_a_checkpoint_that_was_signed_twice_is_exposed(chain, officer, outside, verify_audit):
    seal_all()
    record("booking:other", "test", {})
    seal_all()
    cut_back("booking:other", to=0, forget_checkpoints=True)
    Chain.objects.filter(name="booking:other").delete()
    export = export_chain(chain, by=officer)

    with pytest.raises(CommandError, match="checkpoint 2: differs"):
        verify_audit(export, f"--checkpoints={outside}")
    seal_all()
    assert "two histories from number 2" in verify_audit(export, f"--checkpoints={outside}")


def test_an_export_stays_valid_when_its_chain_grows(export, chain, outside, verify_audit):
    record(chain, "case.opened", {})
    seal_all()

    assert "grew after the export" in verify_audit(export, f"--checkpoints={outside}")


def test_gaps_in_the_outside_checkpoints_are_reported(chain, officer, outside, verify_audit):
    seal_all()
    record(chain, "case.opened", {})

    printed = verify_audit(export_chain(chain, by=officer), f"--checkpoints={outside}")

    assert "Checkpoints that were not given: 1 of the first 2." in printed
    assert "Events in none of the checkpoints given: 1." in printed


def test_an_edited_or_empty_set_of_checkpoints_is_refused(export, outside, verify_audit, tmp_path):
    seal_all()
    [file] = outside.rglob("*.json")
    edited = tmp_path / "edited.json"
    edited.write_text(file.read_text().replace('"seq": 30', '"seq": 29'))
    file.unlink()

    with pytest.raises(CommandError, match=r"edited\.json, heads: are not the ones"):
        verify_audit(export, f"--checkpoints={edited}")
    with pytest.raises(CommandError, match="holds no checkpoints"):
        verify_audit(export, f"--checkpoints={outside}")


def test_checkpoints_that_could_not_be_copied_are_copied_later(chain, outside):
    outside.touch()
    with pytest.raises(NotADirectoryError):
        seal_all()
    outside.unlink()
    record(chain, "case.opened", {})
    seal_all()

    assert sorted(int(file.name[:9]) for file in outside.rglob("*.json")) == [1, 2]


def test_processes_that_start_together_agree_on_one_private_key(db):
    def start(_):
        create_if_missing()
        return read_signer().key

    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(start, range(8)))

    assert keys == {audit_key()}
    assert list(key_file().parent.iterdir()) == [key_file()]
    assert key_file().stat().st_mode & 0o777 == 0o600


def test_a_configured_key_that_is_missing_or_wrong_is_never_replaced(db, settings, tmp_path):
    settings.AUDIT_KEY_FILE = str(tmp_path / "key.pem")
    with pytest.raises(ImproperlyConfigured, match="Cannot read the audit key"):
        current_signer()
    key_file().write_text("not a key")
    with pytest.raises(CommandError, match="not an unencrypted Ed25519"):
        audit_key()


def test_evidence_verifies_across_a_rotation_of_the_key(export, chain, officer, verify_audit):
    old, new = audit_key(), audit_key("--rotate")
    record(chain, "case.opened", {})
    later = export_chain(chain, by=officer)

    assert audit_key() == new != old
    assert verify_audit(export, f"--public-key={old}").startswith("Intact")
    assert f"signed by {old}, which you did not pin" in verify_audit(later, f"--public-key={new}")
    assert "did not pin" not in verify_audit(later, f"--public-key={new}", f"--public-key={old}")
    with pytest.raises(CommandError, match="which you did not pin"):
        verify_audit(later, f"--public-key={old}")


def test_the_old_key_vouches_for_its_successor(db):
    old, new = audit_key(), audit_key("--rotate")

    assert Event.objects.get(chain="keys").payload["to"] == new
    assert Seal.objects.get(chain="keys").checkpoint.key == old
    assert key_file().stat().st_mode & 0o777 == 0o600
