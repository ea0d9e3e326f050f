"""Turns the bytes of a file into text, however Windows or a spreadsheet saved it."""

import json


def decode_text(data: bytes) -> str | None:
    """Reads Unicode, with or without a byte order mark, and Windows-1252. None for anything else.

    The encodings are tried in order. Statistical detectors misread a short file with one accent.
    """
    if not data:
        return ""
    # Imported late: it takes a tenth of a second, which most processes need not pay.
    from bs4 import UnicodeDammit

    encodings = [json.detect_encoding(data), "windows-1252"]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    # When none of them fits, the library goes on to guess.
    guessed = not (decoded.original_encoding or "utf-8").startswith(("utf-", "windows-1252"))
    text = decoded.unicode_markup or ""
    return None if guessed or decoded.contains_replacement_characters or "\0" in text else text
