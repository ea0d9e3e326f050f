"""Suppliers, and how they are called."""

from decimal import Decimal

from travelagent.settings.company import COMPANY_COUNTRY, COMPANY_NAME
from travelagent.settings.environment import env, names, seconds

DEMO = env.bool("DEMO", False)
SANDBOX_URL = env.str("SANDBOX_URL", "")
FLIGHT_SUPPLIERS = names("FLIGHT_SUPPLIERS", "duffel")
HOTEL_SUPPLIERS = names("HOTEL_SUPPLIERS", "liteapi")
DUFFEL_TOKEN = env.str("DUFFEL_TOKEN", "")
DUFFEL_WEBHOOK_SECRET = env.str("DUFFEL_WEBHOOK_SECRET", "")
LITEAPI_KEY = env.str("LITEAPI_KEY", "")
LITEAPI_PAYMENT_METHOD = env.str("LITEAPI_PAYMENT_METHOD", "ACC_CREDIT_CARD")
STRIPE_KEY = env.str("STRIPE_KEY", "")
CHARGE_CARD = env.bool("CHARGE_CARD", bool(STRIPE_KEY or SANDBOX_URL))
STRIPE_CUSTOMER = env.str("STRIPE_CUSTOMER", "")
STRIPE_PAYMENT_METHOD = env.str("STRIPE_PAYMENT_METHOD", "")
SABRE_USER = env.str("SABRE_USER", "")
SABRE_PASSWORD = env.str("SABRE_PASSWORD", "")
SABRE_PCC = env.str("SABRE_PCC", "")
SABRE_URL = env.str("SABRE_URL", "")
SABRE_CUSTOMER_NUMBER = env.str("SABRE_CUSTOMER_NUMBER", "")
SABRE_MULTIPLE_BRANDS = env.bool("SABRE_MULTIPLE_BRANDS", True)
SABRE_ITINERARIES = env.int("SABRE_ITINERARIES", 200)
SABRE_PRINTER_PROFILE = env.int("SABRE_PRINTER_PROFILE", 1)
SABRE_COMMISSION_PERCENT = Decimal(env.str("SABRE_COMMISSION_PERCENT", "0"))
SABRE_HOTELS_INVOICE_AGENCY = env.bool("SABRE_HOTELS_INVOICE_AGENCY", False)
AMADEUS_CLIENT_ID = env.str("AMADEUS_CLIENT_ID", "")
AMADEUS_CLIENT_SECRET = env.str("AMADEUS_CLIENT_SECRET", "")
AMADEUS_TICKETING = env.str("AMADEUS_TICKETING", "issuance")
AMADEUS_QUEUING_OFFICE = env.str("AMADEUS_QUEUING_OFFICE", "")
AMADEUS_URL = env.str("AMADEUS_URL", "")
TRAVELPORT_CLIENT_ID = env.str("TRAVELPORT_CLIENT_ID", "")
TRAVELPORT_CLIENT_SECRET = env.str("TRAVELPORT_CLIENT_SECRET", "")
TRAVELPORT_USERNAME = env.str("TRAVELPORT_USERNAME", "")
TRAVELPORT_PASSWORD = env.str("TRAVELPORT_PASSWORD", "")
TRAVELPORT_ACCESS_GROUP = env.str("TRAVELPORT_ACCESS_GROUP", "")
TRAVELPORT_URL = env.str("TRAVELPORT_URL", "")
TRAVELPORT_TOKEN_URL = env.str("TRAVELPORT_TOKEN_URL", "")

# The agency as a GDS knows it. The time zone has no default: a wrong one misses void deadlines.
AGENCY_NAME = env.str("AGENCY_NAME", COMPANY_NAME)
AGENCY_PHONE = env.str("AGENCY_PHONE", "")
AGENCY_STREET = env.str("AGENCY_STREET", "")
AGENCY_CITY = env.str("AGENCY_CITY", "")
AGENCY_REGION = env.str("AGENCY_REGION", "")
AGENCY_POSTAL_CODE = env.str("AGENCY_POSTAL_CODE", "")
AGENCY_COUNTRY = env.str("AGENCY_COUNTRY", COMPANY_COUNTRY)
AGENCY_IATA_NUMBER = env.str("AGENCY_IATA_NUMBER", "")
AGENCY_TIME_ZONE = env.str("AGENCY_TIME_ZONE", "")

# Duffel may take 120 s over an order, and asks clients to wait 130.
SUPPLIER_TIMEOUT = seconds("SUPPLIER_TIMEOUT", 130)
# How long after it was sent a write may still take effect. Until then, absence proves nothing.
SUPPLIER_LANDING_WINDOW = seconds("SUPPLIER_LANDING_WINDOW", 300)
# The first wait after a failure. Later waits double it.
SUPPLIER_BACKOFF = seconds("SUPPLIER_BACKOFF", 2)
# Limits across all workers. Keys are "supplier" or "supplier.search", values "count/seconds".
SUPPLIER_RATE_LIMITS = env.dict(
    "SUPPLIER_RATE_LIMITS",
    default={"duffel": "20/1", "duffel.search": "30/60", "liteapi": "100/1", "stripe": "25/1"},
)

SEARCH_FEE = Decimal(env.str("SEARCH_FEE", "3.25"))
SEARCH_CACHE = seconds("SEARCH_CACHE", 900)
# How long a supplier is waited for, when another has offers.
SEARCH_PATIENCE = seconds("SEARCH_PATIENCE", 15)
# For one trip, whose plan may need dozens.
SEARCHES_AT_ONCE = env.int("SEARCHES_AT_ONCE", 40)
SEARCH_BUDGET = env.int("SEARCH_BUDGET", 60)
