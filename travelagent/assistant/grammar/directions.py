"""Whether a wish is for the way out or the way home."""

from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import Direction

_SIGNS = ("back", "on_the_way", "out", "role")
"""Cues, and the days that have been given a role."""


def direction_of(text: Text, token: Token) -> Direction | None:
    """By the nearest sign in its clause, or else the last one before it in its sentence."""
    before, after = text.before(token), text.after(token)
    sign = token if "role" in token else first_with(before, *_SIGNS) or first_with(after, *_SIGNS)
    # "On the way back" at the end of a clause outranks a day at its start.
    sign = first_with(after, "on_the_way") or sign
    if sign and "out" in sign:
        # In "the return is out of Munich" and "fly out on the last day", the rest knows better.
        sign = first_with(before, "back") or first_with([*after, *before], "role") or sign
    sign = sign or first_with(text.before(token, SENTENCE), "back", "out", "role_start", "alone")
    if sign is None:
        return None
    return (
        "homeward"
        if sign.has("back", "on_the_way") or sign.tags.get("role") == "end"
        else "outbound"
    )


def stated_direction(text: Text, token: Token) -> Direction | None:
    """Only where a cue says so and no day is beside it: "back on American"."""
    near = text.before(token)[:3] + text.after(token)[:4]
    cue = first_with(near, "back", "out")
    if cue is None or first_with(text.around(token), "date", "place"):
        return None
    return "homeward" if "back" in cue else "outbound"
