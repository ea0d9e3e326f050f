"""Decides whether a model's draft may be shown.

No list of forbidden words can be complete, so this is a list of permitted ones. It holds no
number, name, perk, rule, outcome or negation. It is a filter, not a proof: harmless words can
still be arranged into a claim, and `_CLAIMS` knows only some of those arrangements.
"""

import re

from travelagent.assistant.wording.brief import PLACEHOLDER, Brief

MAX_WORDS = 45
MAX_LENGTH = 320

VOCABULARY = frozenset(
    """
    a about along also an and answer any are as ask at before below between browse by came can
    check choice choices choose clarify compare continue could detail details do find first flight
    flights following for found from glad good got great happy have heading hello help here here's
    hi hotel hotels how i i'd i've if in information interested is it just know let let's like list
    little look looked looking me more narrow need needed news next now of offer ok okay ones
    option options or out over pick planning please plus prefer proceed put question quick refine
    results returned review right search searched see select shortlist show so some something start
    suit suits sure take tell thank thanks that the then there these thing things think this
    through to together travel trip turned understood up visit want well what when which with work
    works would you you'd your change
    """.split()  # noqa: SIM905
)

_PLAIN = re.compile(r"[A-Za-z ,.:;!?'–—-]*")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_CLAIMS = re.compile(
    r"""\b(?:
        (?:you|i|i've)\ (?:now\ )?(?:have|got)\ (?:you\ )?(?:a|an|the|your)\ (?:flight|hotel|trip)
        | (?:flights?|hotels?|trip|options?|these|this|it|you)(?:\ to\ \w+)?\ (?:is|are)
          \ (?!below|here|the\ (?:options|results|choices)|what)
        | (?:you|and)\ can\ change
    )""",
    re.VERBOSE,
)


def objection(draft: str, brief: Brief) -> str | None:
    """Why the draft must be discarded, or None."""
    if len(draft) > MAX_LENGTH or len(draft.split()) > MAX_WORDS:
        return "it is too long"
    used = PLACEHOLDER.findall(draft)
    if unknown := set(used) - brief.facts.keys():
        return f"it refers to a fact that does not exist: {min(unknown)}"
    if wrong := [name for name in sorted(brief.required) if used.count(name) != 1]:
        return f"it must use {{{wrong[0]}}} once"
    text = " ".join(draft.replace("’", "'").split())
    own = PLACEHOLDER.sub(" ", text)
    if not _PLAIN.fullmatch(own):
        return "it brings a number or a symbol of its own"
    if strange := [word for word in _WORD.findall(own.lower()) if word not in VOCABULARY]:
        return f"it brings a word of its own: {strange[0]}"
    if claim := _CLAIMS.search(PLACEHOLDER.sub("fact", text).lower()):
        return f"it makes a claim of its own: {claim[0].strip()}"
    return None
