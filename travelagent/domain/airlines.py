"""The world's main passenger airlines, by IATA code."""

import re
from functools import cache

from travelagent.domain.spelling import name_key

# The home country, the name, and what else people call it.
_AIRLINES: dict[str, tuple[str, ...]] = {
    "AA": ("US", "American Airlines", "American"),
    "DL": ("US", "Delta Air Lines", "Delta", "Delta Airlines"),
    "UA": ("US", "United Airlines", "United"),
    "WN": ("US", "Southwest Airlines", "Southwest"),
    "AS": ("US", "Alaska Airlines", "Alaska"),
    "B6": ("US", "JetBlue", "JetBlue Airways"),
    "NK": ("US", "Spirit Airlines", "Spirit"),
    "F9": ("US", "Frontier Airlines", "Frontier"),
    "HA": ("US", "Hawaiian Airlines", "Hawaiian"),
    "G4": ("US", "Allegiant Air", "Allegiant"),
    "SY": ("US", "Sun Country Airlines", "Sun Country"),
    "MX": ("US", "Breeze Airways", "Breeze"),
    "XP": ("US", "Avelo Airlines", "Avelo"),
    "OO": ("US", "SkyWest Airlines", "SkyWest"),
    "YX": ("US", "Republic Airways"),
    "MQ": ("US", "Envoy Air"),
    "9E": ("US", "Endeavor Air"),
    "QX": ("US", "Horizon Air"),
    "AC": ("CA", "Air Canada"),
    "WS": ("CA", "WestJet"),
    "PD": ("CA", "Porter Airlines", "Porter"),
    "TS": ("CA", "Air Transat"),
    "F8": ("CA", "Flair Airlines"),
    "AM": ("MX", "Aeroméxico"),
    "Y4": ("MX", "Volaris"),
    "VB": ("MX", "Viva Aerobus"),
    "CM": ("PA", "Copa Airlines", "Copa"),
    "AV": ("CO", "Avianca"),
    "LA": ("CL", "LATAM Airlines", "LATAM"),
    "G3": ("BR", "GOL Linhas Aéreas", "GOL"),
    "AD": ("BR", "Azul"),
    "AR": ("AR", "Aerolíneas Argentinas"),
    "H2": ("CL", "Sky Airline"),
    "JA": ("CL", "JetSMART"),
    "BW": ("TT", "Caribbean Airlines"),
    "BA": ("GB", "British Airways"),
    "VS": ("GB", "Virgin Atlantic", "Virgin"),
    "U2": ("GB", "easyJet"),
    "LS": ("GB", "Jet2"),
    "LM": ("GB", "Loganair"),
    "EI": ("IE", "Aer Lingus"),
    "FR": ("IE", "Ryanair"),
    "AF": ("FR", "Air France"),
    "TO": ("FR", "Transavia France"),
    "KL": ("NL", "KLM", "KLM Royal Dutch Airlines"),
    "HV": ("NL", "Transavia"),
    "LH": ("DE", "Lufthansa"),
    "EW": ("DE", "Eurowings"),
    "DE": ("DE", "Condor"),
    "4Y": ("DE", "Discover Airlines"),
    "LX": ("CH", "Swiss", "Swiss International Air Lines"),
    "WK": ("CH", "Edelweiss Air", "Edelweiss"),
    "OS": ("AT", "Austrian Airlines", "Austrian"),
    "SN": ("BE", "Brussels Airlines"),
    "LG": ("LU", "Luxair"),
    "IB": ("ES", "Iberia"),
    "VY": ("ES", "Vueling"),
    "UX": ("ES", "Air Europa"),
    "V7": ("ES", "Volotea"),
    "TP": ("PT", "TAP Air Portugal", "TAP", "TAP Portugal"),
    "AZ": ("IT", "ITA Airways", "ITA"),
    "SK": ("SE", "SAS", "Scandinavian Airlines"),
    "DY": ("NO", "Norwegian"),
    "N0": ("NO", "Norse Atlantic Airways", "Norse"),
    "WF": ("NO", "Widerøe"),
    "AY": ("FI", "Finnair"),
    "FI": ("IS", "Icelandair"),
    "BT": ("LV", "airBaltic"),
    "LO": ("PL", "LOT Polish Airlines"),
    "W6": ("HU", "Wizz Air", "Wizz"),
    "QS": ("CZ", "Smartwings"),
    "RO": ("RO", "TAROM"),
    "FB": ("BG", "Bulgaria Air"),
    "JU": ("RS", "Air Serbia"),
    "OU": ("HR", "Croatia Airlines"),
    "A3": ("GR", "Aegean Airlines", "Aegean"),
    "KM": ("MT", "KM Malta Airlines"),
    "TK": ("TR", "Turkish Airlines", "Turkish"),
    "PC": ("TR", "Pegasus Airlines", "Pegasus"),
    "XQ": ("TR", "SunExpress"),
    "SU": ("RU", "Aeroflot"),
    "S7": ("RU", "S7 Airlines"),
    "KC": ("KZ", "Air Astana"),
    "HY": ("UZ", "Uzbekistan Airways"),
    "J2": ("AZ", "Azerbaijan Airlines"),
    "EK": ("AE", "Emirates"),
    "EY": ("AE", "Etihad Airways", "Etihad"),
    "FZ": ("AE", "flydubai"),
    "G9": ("AE", "Air Arabia"),
    "QR": ("QA", "Qatar Airways", "Qatar"),
    "SV": ("SA", "Saudia"),
    "XY": ("SA", "flynas"),
    "GF": ("BH", "Gulf Air"),
    "WY": ("OM", "Oman Air"),
    "KU": ("KW", "Kuwait Airways"),
    "RJ": ("JO", "Royal Jordanian"),
    "ME": ("LB", "Middle East Airlines"),
    "LY": ("IL", "El Al"),
    "MS": ("EG", "EgyptAir"),
    "AT": ("MA", "Royal Air Maroc"),
    "TU": ("TN", "Tunisair"),
    "AH": ("DZ", "Air Algérie"),
    "ET": ("ET", "Ethiopian Airlines", "Ethiopian"),
    "KQ": ("KE", "Kenya Airways"),
    "WB": ("RW", "RwandAir"),
    "SA": ("ZA", "South African Airways"),
    "4Z": ("ZA", "Airlink"),
    "FA": ("ZA", "FlySafair"),
    "MK": ("MU", "Air Mauritius"),
    "P4": ("NG", "Air Peace"),
    "AI": ("IN", "Air India"),
    "IX": ("IN", "Air India Express"),
    "6E": ("IN", "IndiGo"),
    "SG": ("IN", "SpiceJet"),
    "QP": ("IN", "Akasa Air", "Akasa"),
    "UL": ("LK", "SriLankan Airlines"),
    "PK": ("PK", "Pakistan International Airlines"),
    "BG": ("BD", "Biman Bangladesh Airlines", "Biman"),
    "SQ": ("SG", "Singapore Airlines"),
    "TR": ("SG", "Scoot"),
    "MH": ("MY", "Malaysia Airlines"),
    "AK": ("MY", "AirAsia"),
    "TG": ("TH", "Thai Airways", "Thai"),
    "PG": ("TH", "Bangkok Airways"),
    "VN": ("VN", "Vietnam Airlines"),
    "VJ": ("VN", "VietJet Air", "VietJet"),
    "GA": ("ID", "Garuda Indonesia", "Garuda"),
    "JT": ("ID", "Lion Air"),
    "PR": ("PH", "Philippine Airlines"),
    "5J": ("PH", "Cebu Pacific"),
    "CX": ("HK", "Cathay Pacific", "Cathay"),
    "HX": ("HK", "Hong Kong Airlines"),
    "CI": ("TW", "China Airlines"),
    "BR": ("TW", "EVA Air", "EVA"),
    "JX": ("TW", "Starlux Airlines", "Starlux"),
    "CA": ("CN", "Air China"),
    "MU": ("CN", "China Eastern Airlines", "China Eastern"),
    "CZ": ("CN", "China Southern Airlines", "China Southern"),
    "HU": ("CN", "Hainan Airlines"),
    "MF": ("CN", "Xiamen Airlines"),
    "3U": ("CN", "Sichuan Airlines"),
    "ZH": ("CN", "Shenzhen Airlines"),
    "9C": ("CN", "Spring Airlines"),
    "JL": ("JP", "Japan Airlines", "JAL"),
    "NH": ("JP", "All Nippon Airways", "ANA"),
    "MM": ("JP", "Peach Aviation"),
    "ZG": ("JP", "ZIPAIR"),
    "KE": ("KR", "Korean Air"),
    "OZ": ("KR", "Asiana Airlines", "Asiana"),
    "7C": ("KR", "Jeju Air"),
    "QF": ("AU", "Qantas"),
    "VA": ("AU", "Virgin Australia"),
    "JQ": ("AU", "Jetstar"),
    "NZ": ("NZ", "Air New Zealand"),
    "FJ": ("FJ", "Fiji Airways"),
    "TN": ("PF", "Air Tahiti Nui"),
}
_SUFFIX = re.compile(r"(?:airlines?|airways?|air)$")


def airline_name(code: str) -> str:
    """The code itself for an airline that is not listed."""
    return _AIRLINES[code][1] if code in _AIRLINES else code


def airline_country(code: str) -> str | None:
    return _AIRLINES[code][0] if code in _AIRLINES else None


def airline_names() -> list[str]:
    """Every name that `find_airline` knows, short forms included."""
    return [name for _, *names in _AIRLINES.values() for name in names]


def find_airline(text: str) -> str | None:
    """The IATA code for a name ("Delta", "delta airlines") or a code ("DL")."""
    key, codes = name_key(text), _codes_by_name()
    if key.upper() in _AIRLINES:
        return key.upper()
    return codes.get(key) or codes.get(key + "s") or codes.get(_SUFFIX.sub("", key))


@cache
def _codes_by_name() -> dict[str, str]:
    return {name_key(name): code for code, (_, *names) in _AIRLINES.items() for name in names}
