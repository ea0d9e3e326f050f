"""Real airlines and their hubs. Their timetables and fares here are invented."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Airline:
    code: str
    name: str
    country: str
    hubs: tuple[str, ...]
    low_cost: bool = False


def _network(code: str, name: str, country: str, hubs: str) -> Airline:
    return Airline(code, name, country, tuple(hubs.split()))


def _low_cost(code: str, name: str, country: str, hubs: str) -> Airline:
    return Airline(code, name, country, tuple(hubs.split()), low_cost=True)


# Of two airlines that suit a route equally, the earlier one flies it.
AIRLINES = {
    airline.code: airline
    for airline in (
        _network("UA", "United Airlines", "US", "ORD SFO EWR DEN IAH IAD LAX"),
        _network("BA", "British Airways", "GB", "LHR LGW LCY"),
        _network("AA", "American Airlines", "US", "DFW ORD CLT MIA JFK LGA PHL PHX DCA LAX"),
        _network("DL", "Delta Air Lines", "US", "ATL MSP DTW SLC JFK LGA SEA BOS LAX"),
        _network("VS", "Virgin Atlantic", "GB", "LHR"),
        _network("AS", "Alaska Airlines", "US", "SEA PDX SFO ANC HNL"),
        _network("B6", "JetBlue", "US", "JFK BOS FLL"),
        _network("AC", "Air Canada", "CA", "YYZ YUL YVR"),
        _network("WS", "WestJet", "CA", "YYC YYZ"),
        _network("AM", "Aeromexico", "MX", "MEX"),
        _network("CM", "Copa Airlines", "PA", "PTY"),
        _network("AV", "Avianca", "CO", "BOG SAL"),
        _network("LA", "LATAM Airlines", "CL", "SCL LIM GRU"),
        _network("AD", "Azul", "BR", "VCP CNF REC"),
        _network("G3", "GOL", "BR", "GRU GIG BSB"),
        _network("AR", "Aerolineas Argentinas", "AR", "EZE AEP"),
        _network("LH", "Lufthansa", "DE", "FRA MUC"),
        _network("AF", "Air France", "FR", "CDG"),
        _network("KL", "KLM", "NL", "AMS"),
        _network("IB", "Iberia", "ES", "MAD"),
        _network("LX", "SWISS", "CH", "ZRH GVA"),
        _network("AZ", "ITA Airways", "IT", "FCO LIN"),
        _network("TP", "TAP Air Portugal", "PT", "LIS OPO"),
        _network("EI", "Aer Lingus", "IE", "DUB"),
        _network("SK", "SAS", "DK", "CPH ARN OSL"),
        _network("AY", "Finnair", "FI", "HEL"),
        _network("OS", "Austrian Airlines", "AT", "VIE"),
        _network("SN", "Brussels Airlines", "BE", "BRU"),
        _network("LO", "LOT Polish Airlines", "PL", "WAW"),
        _network("A3", "Aegean Airlines", "GR", "ATH"),
        _network("FI", "Icelandair", "IS", "KEF"),
        _network("TK", "Turkish Airlines", "TR", "IST"),
        _network("EK", "Emirates", "AE", "DXB"),
        _network("QR", "Qatar Airways", "QA", "DOH"),
        _network("SV", "Saudia", "SA", "JED RUH"),
        _network("LY", "El Al", "IL", "TLV"),
        _network("MS", "EgyptAir", "EG", "CAI"),
        _network("AT", "Royal Air Maroc", "MA", "CMN"),
        _network("ET", "Ethiopian Airlines", "ET", "ADD"),
        _network("KQ", "Kenya Airways", "KE", "NBO"),
        _network("KP", "ASKY Airlines", "TG", "LFW"),
        _network("SA", "South African Airways", "ZA", "JNB"),
        _network("KC", "Air Astana", "KZ", "ALA"),
        _network("AI", "Air India", "IN", "DEL BOM BLR"),
        _network("SQ", "Singapore Airlines", "SG", "SIN"),
        _network("CX", "Cathay Pacific", "HK", "HKG"),
        _network("NH", "ANA", "JP", "HND NRT"),
        _network("JL", "Japan Airlines", "JP", "HND NRT"),
        _network("KE", "Korean Air", "KR", "ICN"),
        _network("CA", "Air China", "CN", "PEK"),
        _network("MU", "China Eastern", "CN", "PVG"),
        _network("CZ", "China Southern", "CN", "CAN"),
        _network("BR", "EVA Air", "TW", "TPE"),
        _network("TG", "Thai Airways", "TH", "BKK"),
        _network("MH", "Malaysia Airlines", "MY", "KUL"),
        _network("VN", "Vietnam Airlines", "VN", "SGN HAN"),
        _network("GA", "Garuda Indonesia", "ID", "CGK DPS"),
        _network("PR", "Philippine Airlines", "PH", "MNL"),
        _network("QF", "Qantas", "AU", "SYD MEL BNE PER"),
        _network("VA", "Virgin Australia", "AU", "BNE MEL SYD"),
        _network("NZ", "Air New Zealand", "NZ", "AKL CHC"),
        _network("FJ", "Fiji Airways", "FJ", "NAN"),
        _low_cost("NK", "Spirit Airlines", "US", "FLL MCO LAS DTW ORD"),
        _low_cost("WN", "Southwest Airlines", "US", "MDW DAL HOU BWI DEN LAS OAK"),
        _low_cost("F9", "Frontier Airlines", "US", "DEN MCO PHL"),
        _low_cost("Y4", "Volaris", "MX", "MEX GDL TIJ"),
        _low_cost("U2", "easyJet", "GB", "LGW LTN MAN GVA MXP BER"),
        _low_cost("FR", "Ryanair", "IE", "DUB STN BGY CRL"),
        _low_cost("VY", "Vueling", "ES", "BCN ORY"),
        _low_cost("6E", "IndiGo", "IN", "DEL BOM BLR HYD"),
        _low_cost("AK", "AirAsia", "MY", "KUL"),
        _low_cost("JQ", "Jetstar", "AU", "MEL SYD"),
    )
}

CODESHARES = (("AA", "AS"), ("BA", "AA"), ("DL", "VS"), ("AF", "KL"), ("LH", "UA"), ("UA", "AC"))


def partner_of(airline: Airline) -> Airline | None:
    """The airline whose flights it also sells under numbers of its own."""
    return next((AIRLINES[other] for code, other in CODESHARES if code == airline.code), None)
