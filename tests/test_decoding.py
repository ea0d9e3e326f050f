import gzip

import pytest

from travelagent.decoding import decode_text


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("last_cell", ["Ann", "José", "Zoë Müller\r\n", "€5", "O’Neil", "Ærø\x1a"])
def test_a_short_file_with_an_accent_or_two_reads_as_it_was_typed(encoding, last_cell):
    text = f"email,name\r\na@example.com,{last_cell}"
    assert decode_text(text.encode(encoding)) == text


def test_an_empty_file_is_empty_text():
    assert decode_text(b"") == ""


def test_a_big_endian_mark_is_obeyed():
    assert decode_text("\ufeffZoë,李".encode("utf-16-be")) == "Zoë,李"


def test_one_accent_at_the_end_of_a_long_file_is_found():
    text = "a,b\n" * 100_000 + "José"
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"a,b", mtime=0),
        b"a,b\n1,\0",
        "name\n山田、太郎です。".encode("shift_jis"),
        "name\nZoë".encode("utf-16")[:-1],
    ],
)
def test_anything_else_is_refused_and_not_guessed_at(data):
    assert decode_text(data) is None
