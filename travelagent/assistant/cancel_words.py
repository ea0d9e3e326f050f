"""Splits a request to cancel into the parts to cancel and the parts to keep."""

import re
from typing import NamedTuple

from travelagent.assistant.languages import plain
from travelagent.assistant.phrases import kind_named, means_never_mind
from travelagent.domain.trips import TripKind

_CLAUSE_END = re.compile(
    r"""[,.;!?]|\b(?:but|though|because|since|as(?![ ]well)|so)\b|
    (?<!nt[ ])(?<!not[ ])\b(?=(?:and[ ]|just[ ]|only[ ])*cancel\b)""",
    re.VERBOSE,
)
_ALL_BUT = re.compile(r"\b(everything|all|trip) but\b(?! (?:i|we|keep|leave|not|dont|do)\b)")
_SPARES = re.compile(
    r"""\b(?:except|excluding|(?:apart|aside)[ ]from|other[ ]than|keep(?:ing)?|
    (?:dont|do[ ]not)[ ]cancel|(?<!do[ ])not(?=[ ](?:the|my|our|\w+[ ]s)\b))\b""",
    re.VERBOSE,
)
# These mean "keep" only before a flight or a room: "I need the money back" keeps nothing.
_MAY_SPARE = re.compile(
    r"\b(?:leave|still|(?<!not )(?<!nt )(?<!longer )(?:need|want|use|using))\b(?!.*cancel)"
)
_STAYS = re.compile(r"\b(?:stays|(?:can|should|must) stay|(?:is|are) (?:fine|still needed))\b")
_GOES_ON = re.compile(r"(?:and|also|plus|just|only|both|the|my|our)\b")
_WHOLE = re.compile(r"\b(?:everything|all|trip|booking)\b")
_ALL_OF_IT = re.compile(r" ?(?:everything|it all|(?:the|my|our) (?:whole|entire) \w+) ?")
_A_PIECE = re.compile(
    r"\b(?:return|inbound|outbound|leg|(?:flights?|way) (?:home|back|out|there)|nights?)\b"
)
_COST = re.compile(r"\b(?:costs?|how much|fees?|penalt(?:y|ies)|lose|get back|refund(?:ed)?)\b")
_THE_OTHER = re.compile(
    r"""\b((?:dont|do[ ]not)[ ]cancel[ ].{1,60}?)\b(?=(?:just|only)[ ](?:the|my|our)[ ](?:\w+[ ])?
    (?:flights?|tickets?|hotels?|rooms?)(?:\W+(?:please|thanks))?\W*$)""",
    re.VERBOSE,
)
_CANCELLING = re.compile(r"\b(?:cancel(?:l?ing|l?ed|lation)?|call off)\b")


class CancelRequest(NamedTuple):
    going: str
    """The words that name what is to be cancelled."""
    spared: list[str]

    @property
    def kind(self) -> TripKind | None:
        """The kind to cancel: the one that is named, or else the one that is not spared."""
        others = {TripKind.FLIGHT: TripKind.HOTEL, TripKind.HOTEL: TripKind.FLIGHT}
        kept = kind_named(" ".join(self.spared))
        return kind_named(self.going) or (others[kept] if kept else None)

    @property
    def names_a_piece(self) -> bool:
        """Whether it names only part of a reservation, such as one direction or one night."""
        return bool(_A_PIECE.search(self.going))


def read(text: str) -> CancelRequest:
    words = re.sub("['’](s\\b)?", lambda mark: " s" if mark[1] else "", text.casefold())
    words = _THE_OTHER.sub(r"\1, ", _ALL_BUT.sub(r"\1 except", words))
    asked, spared = [], []
    for clause in map(plain, _CLAUSE_END.split(words)):
        spares = _SPARES.search(clause) or (kind_named(clause) and _MAY_SPARE.search(clause))
        if (stays := _STAYS.search(clause)) and not _CANCELLING.search(clause):
            spared.append(clause[: stays.start()])
        elif spares and not means_never_mind(clause[spares.start() :]):
            asked.append(clause[: spares.start()])
            spared.append(clause[spares.end() :])
        else:
            asked.append(clause)
    going = " and ".join(_without_reasons(asked))
    if kind_named(going):
        # In "the hotel, not the whole trip", the second half must not protect the hotel.
        spared = [clause for clause in spared if not _ALL_OF_IT.fullmatch(clause)]
    return CancelRequest(going, spared)


def asks_cost(text: str) -> bool:
    return bool(_CANCELLING.search(plain(text)) and _COST.search(plain(text)))


def asks_for_the_other(text: str) -> bool:
    """Detects "don't cancel the flight, just the hotel", whose only "cancel" is negated."""
    return bool(_THE_OTHER.search(plain(text)))


def _without_reasons(clauses: list[str]) -> list[str]:
    """Drops clauses that give a reason: "cancel the flight, I will stay home" names no hotel."""
    demands = " ".join(filter(_CANCELLING.search, clauses))
    if not (kind_named(demands) or _WHOLE.search(demands)):
        return clauses
    return [clause for clause in clauses if _CANCELLING.search(clause) or _GOES_ON.match(clause)]
