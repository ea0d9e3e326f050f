"""The three airline alliances, within which one member's loyalty number counts on the others."""

_ALLIANCES = {
    "Star Alliance": "A3 AC AI AV BR CA CM ET LH LO LX MS NH NZ OS OU OZ SA SN SQ TG TK TP UA ZH",
    "oneworld": "AA AS AT AY BA CX FJ IB JL MH QF QR RJ UL WY",
    "SkyTeam": "AF AM AR CI DL GA KE KL KQ ME MF MU RO SK SV UX VN VS",
}


def are_allied(airline: str, other: str) -> bool:
    """Both are IATA codes."""
    return any({airline, other} <= set(members.split()) for members in _ALLIANCES.values())
