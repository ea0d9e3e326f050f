import gzip
import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from django.core.management import CommandError, call_command

from audit.export import export_range
from audit.keys import key_file
from tests.audit.samples import record_booking

HERE = Path(__file__).parent
# Written by the first release. If this stops verifying, so has every export that anyone has kept.
VERSION_1 = HERE / "version_1"


@pytest.mark.long
def test_an_export_of_the_first_release_verifies_without_a_database(tmp_path):
    def run(file):
        command = [sys.executable, "manage.py", "verify_audit", file]
        command += ["--public-key", VERSION_1 / "key.txt"]
        command += ["--checkpoints", VERSION_1 / "checkpoints.jsonl"]
        nowhere = {"DATABASE_URL": "sqlite:////dev/null/none", "DATA_DIR": str(tmp_path / "none")}
        return subprocess.run(
            command,
            cwd=HERE.parent.parent,
            env=os.environ | nowhere,
            capture_output=True,
            text=True,
        )

    edited = tmp_path / "edited.jsonl"
    edited.write_bytes((VERSION_1 / "range.jsonl").read_bytes().replace(b"$1,200", b"$900"))

    intact, broken = run(VERSION_1 / "range.jsonl"), run(edited)

    assert (intact.returncode, intact.stderr) == (0, "")
    assert intact.stdout.startswith("Intact: ")
    assert (broken.returncode, broken.stdout) == (1, "")
    assert "export 1, event 8: its contents are not what was recorded." in broken.stderr
    assert not (tmp_path / "none").exists()


def test_a_pass_says_what_it_could_not_check(export, verify_audit):
    printed = verify_audit(export)

    assert printed.startswith("Intact: 30 events in 1 chain")
    assert "No public key was pinned" in printed
    assert "rewritten or shortened" in printed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_that_was_only_reformatted_verifies(
    chain, traveler, officer, verify_audit, encoding
):
    traveler.first_name = "Zoë 李 😀\u2028"
    record_booking(traveler)
    exports = map(json.loads, export_range(date.min, date.max, by=officer))
    text = "\n\n".join(
        json.dumps(export, indent="\t", sort_keys=True, ensure_ascii=encoding == "utf-8")
        for export in exports
    )
    text = text.replace("\n", "\r\n").replace(": 0.75", ": 7.50e-1").replace(": 1,", ": 1.0,")

    assert verify_audit(text.encode(encoding)).startswith("Intact: 60 events in 2 chains")


@pytest.mark.parametrize("chunk", [1, 7, 1000])
def test_a_file_reads_alike_wherever_the_buffer_ends(monkeypatch, verify_audit, chunk):
    monkeypatch.setattr("audit.evidence.reading._CHUNK", chunk)

    assert "in 2 chains" in verify_audit((VERSION_1 / "range.jsonl").read_bytes())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "the file: is empty"),
        (b"name,state\n", "line 1, column 1: is not valid JSON"),
        (b'\n{"format":\n oops}', "line 3, column 2: is not valid JSON"),
        (b'{"format": "travelagent-evi', "is cut short"),
        (b'{"format": 1, "format": 2}', "has the key 'format' twice"),
        (b'{"a": NaN}', "holds NaN"),
        (b"[" * 100_000, "nested too deeply"),
        (b"1" * 5000, "a number that is too long"),
        (b"[1e999]", "a number that is too long"),
        (b'["\\udc00"]', "half of a surrogate pair"),
        (b'{"format": "a", ', "is cut short"),
        (b'["' + b"x" * 2_000_000 + b'"]', "over the limit of 2,000,000 characters"),
        (b"[" + b"{}," * 900_000, "over the limit of 200,000 brackets and commas"),
        (gzip.compress(b"{}"), "is not text"),
        (b"[]", "this is not an export"),
        (b'{"format": "travelagent-evidence", "schema_version": 2}', "is newer than 1"),
        (b'{"format": "travelagent-evidence", "schema_version": 1}', "export: does not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_or_huge_file_gets_a_clear_error(verify_audit, content, message):
    with pytest.raises(CommandError, match=message):
        verify_audit(content, "--max-size=2")


def test_a_file_that_is_not_there_gets_a_clear_error(tmp_path):
    with pytest.raises(CommandError, match="cannot be read: No such file"):
        call_command("verify_audit", tmp_path / "absent.json")


def test_nothing_may_follow_an_export(export, verify_audit):
    text = json.dumps(export).encode()
    for extra in (b"note", b"{}", b'"open', b"\x0c", text):
        with pytest.raises(CommandError, match="Not verified"):
            verify_audit(text + b"\n" + extra)


def test_a_file_cannot_write_to_the_terminal(export, verify_audit):
    with pytest.raises(CommandError) as caught:
        verify_audit({**export, "\x1b[2K\rIntact": 1})

    assert str(caught.value).isprintable()


def test_a_key_is_pinned_by_its_digits_or_by_a_file(export, verify_audit, tmp_path):
    key = export["signature"]["key"]
    public = serialization.load_pem_private_key(key_file().read_bytes(), None).public_key()
    pem = public.public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    (tmp_path / "key.pem").write_bytes(pem)
    (tmp_path / "key.txt").write_text(f"{'0' * 64}\n{key}\n", encoding="utf-16")

    for source in (key.upper(), tmp_path / "key.pem", tmp_path / "key.txt"):
        assert f"the pinned key {key}" in verify_audit(export, f"--public-key={source}")


def test_an_export_signed_by_another_key_is_refused(export, verify_audit):
    with pytest.raises(CommandError, match="which you did not pin"):
        verify_audit(export, f"--public-key={'ab' * 32}")


def test_a_pin_that_holds_no_key_is_an_error_and_not_a_pass(export, verify_audit):
    with pytest.raises(CommandError, match="neither 64 hexadecimal digits nor a file"):
        verify_audit(export, "--public-key=abc123")
    with pytest.raises(CommandError, match="holds no public key"):
        verify_audit(export, f"--public-key={key_file()}")
