"""Corrections to Open Travel Data's traffic ranks, which are some years old."""

# An airport that has a new code, or whose flights have all moved to another airport.
_SUCCESSORS = {
    "ADA": "COV",  # Adana
    "ALY": "HBE",  # Alexandria
    "DAX": "DZH",  # Dazhou
    "DKR": "DSS",  # Dakar
    "ETH": "ETM",  # Eilat
    "FRU": "BSZ",  # Bishkek
    "ISL": "IST",  # Istanbul Atatürk
    "ISN": "XWA",  # Williston
    "KIV": "RMO",  # Chisinau
    "KVD": "GNJ",  # Ganja
    "LGP": "DRP",  # Legazpi
    "MJV": "RMU",  # Murcia
    "PNH": "KTI",  # Phnom Penh
    "RAJ": "HSR",  # Rajkot
    "REP": "SAI",  # Siem Reap
    "RTW": "GSV",  # Saratov
    "SDV": "TLV",  # Tel Aviv Sde Dov
    "SRI": "AAP",  # Samarinda
    "SXF": "BER",  # Berlin Schönefeld
    "THF": "BER",  # Berlin Tempelhof
    "TIP": "MJI",  # Tripoli
    "TSE": "NQZ",  # Astana
    "TXL": "BER",  # Berlin Tegel
    "ULN": "UBN",  # Ulaanbaatar
    "VDA": "ETM",  # Eilat Ovda
}
FORMER_CODES = frozenset(_SUCCESSORS)

NEW_TRAFFIC = {
    "AYJ": 0.008,
    "BSZ": 0.022,
    "COV": 0.02,
    "FNJ": 0.004,
    "GHV": 0.008,
    "GOX": 0.02,
    "HFA": 0.005,
    "KTI": 0.023,
    "NBJ": 0.03,
    "NLU": 0.02,
    "NMI": 0.02,
    "PDV": 0.004,
    "RMO": 0.027,
    "SAI": 0.011,
    "TQO": 0.01,
    "XPL": 0.02,
}
"""Estimated ranks for airports that have had airlines, or this code, for too short a time."""

# fmt: off
NO_AIRLINES = frozenset({
    "APF", "BBR", "BED", "BJC", "BQH", "DCF", "DIJ", "FAB", "FXE", "FYV", "HHR", "LBG", "LME",
    "LUG", "MMU", "MPW", "NPT", "OLM", "OPF", "PDK", "SNR", "TEB", "TIW", "TKF", "VNY",
})
"""Listed as having scheduled flights, but these are charters, air taxis or long gone."""
# fmt: on

RANKS_PRIVATE_JETS = frozenset({"AE", "BE", "CA", "CH", "DE", "FR", "GB", "JP", "NL", "SE", "US"})
"""The countries in which a traffic rank alone does not show that airlines use an airport."""


def current_code(code: str) -> str:
    """The airport that now has this one's flights. For most, that is the same code."""
    return _SUCCESSORS.get(code, code)
