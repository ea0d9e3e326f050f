"""The three airline alliances, within which one member's loyalty number counts on the others."""

from travelagent.domain.spelling import proper_key

_ALLIANCES = {
    "Star Alliance": "A3 AC AI AV BR CA CM ET LH LO LX MS NH NZ OS OU OZ SA SN SQ TG TK TP UA ZH",
    "oneworld": "AA AS AT AY BA CX FJ IB JL MH QF QR RJ UL WY",
    "SkyTeam": "AF AM AR CI DL GA KE KL KQ ME MF MU RO SK SV UX VN VS",
}
_HEBREW_NAMES = {"סטאר אליאנס": "Star Alliance", "וואן וורלד": "oneworld", "סקיי טים": "SkyTeam"}
_BY_KEY = {
    proper_key(name): tuple(_ALLIANCES[_HEBREW_NAMES.get(name, name)].split())
    for name in (*_ALLIANCES, *_HEBREW_NAMES)
}


def find_alliance(text: str) -> tuple[str, ...]:
    """The members' IATA codes, or none if this is not an alliance's name."""
    key = proper_key(text)
    return _BY_KEY.get(key) or _BY_KEY.get(key.removesuffix("alliance"), ())


def are_allied(airline: str, other: str) -> bool:
    """Both are IATA codes."""
    return any({airline, other} <= set(members.split()) for members in _ALLIANCES.values())
