"""Each supplier that can be switched on, and the settings that its adapter is built from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings

from bookings.core.products import PRODUCTS
from bookings.core.states import Kind
from travelagent.suppliers.amadeus import Amadeus
from travelagent.suppliers.duffel import Duffel
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.liteapi import LiteApi
from travelagent.suppliers.protocols import Supplier
from travelagent.suppliers.sabre import Sabre, SabreHotels
from travelagent.suppliers.stripe import Stripe
from travelagent.suppliers.travelport import Travelport

CARD = "stripe"

AGENCY_SETTINGS = {
    "name": "AGENCY_NAME",
    "email": "TRAVEL_DESK_EMAIL",
    "phone": "AGENCY_PHONE",
    "street": "AGENCY_STREET",
    "city": "AGENCY_CITY",
    "postal_code": "AGENCY_POSTAL_CODE",
    "country": "AGENCY_COUNTRY",
}
SANDBOX_AGENCY = Agency(
    name="Sample Company Travel",
    email="travel-desk@example.com",
    phone="+13125550199",
    street="1 Example Street",
    city="Chicago",
    region="IL",
    postal_code="60601",
    country="US",
    zone=ZoneInfo("America/Chicago"),
)


@dataclass(frozen=True)
class Entry:
    """A supplier's adapter and settings. The dictionaries are keyed by the adapter's arguments."""

    label: str
    kind: Kind
    adapter: Callable[..., Supplier]
    required: dict[str, str]
    """The settings that hold its credentials."""
    sandbox: dict[str, str]
    """Arguments that replace the credentials in the sandbox. `{}` stands for its address."""
    optional: dict[str, str] = field(default_factory=dict)
    """Settings that, left empty, leave the adapter's default."""
    is_gds: bool = False

    @property
    def missing_settings(self) -> list[str]:
        agency = [*AGENCY_SETTINGS.values(), "AGENCY_TIME_ZONE"] if self.is_gds else []
        return [name for name in (*self.required.values(), *agency) if not getattr(settings, name)]


_SABRE: dict[str, Any] = {
    "label": "Sabre",
    "required": {"user": "SABRE_USER", "password": "SABRE_PASSWORD", "pcc": "SABRE_PCC"},
    "sandbox": {"user": "sandbox", "password": "sandbox", "pcc": "SBOX", "base_url": "{}/sabre"},
    "is_gds": True,
}
_SABRE_OFFICE = {"base_url": "SABRE_URL", "customer_number": "SABRE_CUSTOMER_NUMBER"}
SUPPLIERS = {
    "duffel": Entry(
        "Duffel",
        Kind.FLIGHT,
        Duffel,
        required={"token": "DUFFEL_TOKEN"},
        sandbox={"token": "duffel_test_sandbox", "base_url": "{}/duffel"},
    ),
    "sabre": Entry(
        kind=Kind.FLIGHT,
        adapter=Sabre,
        optional=_SABRE_OFFICE
        | {
            "most_itineraries": "SABRE_ITINERARIES",
            "multiple_brands": "SABRE_MULTIPLE_BRANDS",
            "printer_profile": "SABRE_PRINTER_PROFILE",
            "commission_percent": "SABRE_COMMISSION_PERCENT",
        },
        **_SABRE,
    ),
    "amadeus": Entry(
        "Amadeus",
        Kind.FLIGHT,
        Amadeus,
        required={"client_id": "AMADEUS_CLIENT_ID", "client_secret": "AMADEUS_CLIENT_SECRET"},
        optional={
            "base_url": "AMADEUS_URL",
            "ticketing": "AMADEUS_TICKETING",
            "queuing_office": "AMADEUS_QUEUING_OFFICE",
            "currency": "COMPANY_CURRENCY",
        },
        sandbox={"client_id": "sandbox", "client_secret": "sandbox", "base_url": "{}/amadeus"},
        is_gds=True,
    ),
    "travelport": Entry(
        "Travelport",
        Kind.FLIGHT,
        Travelport,
        required={
            "client_id": "TRAVELPORT_CLIENT_ID",
            "client_secret": "TRAVELPORT_CLIENT_SECRET",
            "access_group": "TRAVELPORT_ACCESS_GROUP",
        },
        optional={
            "username": "TRAVELPORT_USERNAME",
            "password": "TRAVELPORT_PASSWORD",
            "base_url": "TRAVELPORT_URL",
            "token_url": "TRAVELPORT_TOKEN_URL",
        },
        sandbox={
            "client_id": "sandbox",
            "client_secret": "sandbox",
            "access_group": "sandbox",
            "username": "sandbox",
            "password": "sandbox",
            "base_url": "{}/travelport/11",
            "token_url": "{}/travelport/oauth/token",
        },
        is_gds=True,
    ),
    "liteapi": Entry(
        "LiteAPI",
        Kind.HOTEL,
        LiteApi,
        required={"key": "LITEAPI_KEY"},
        optional={"payment_method": "LITEAPI_PAYMENT_METHOD"},
        sandbox={
            "key": "sand_sandbox",
            "search_url": "{}/liteapi/search/v3.0",
            "booking_url": "{}/liteapi/book/v3.0",
            "sandbox_pictures_url": "{}/pictures",
        },
    ),
    "sabre_hotels": Entry(
        kind=Kind.HOTEL,
        adapter=SabreHotels,
        optional=_SABRE_OFFICE | {"iata_number": "AGENCY_IATA_NUMBER"},
        **_SABRE | {"sandbox": _SABRE["sandbox"] | {"sandbox_pictures_url": "{}/pictures"}},
    ),
    CARD: Entry(
        "Stripe",
        Kind.PAYMENT,
        Stripe,
        required={"key": "STRIPE_KEY"},
        optional={"customer": "STRIPE_CUSTOMER", "payment_method": "STRIPE_PAYMENT_METHOD"},
        sandbox={
            "key": "sk_test_sandbox",
            "customer": "cus_sandbox",
            "payment_method": "pm_card_visa",
            "base_url": "{}/stripe",
        },
    ),
}


def switched_on(kind: str) -> list[str]:
    """In the company's order of preference."""
    if kind == Kind.PAYMENT:
        return [CARD] if settings.CHARGE_CARD else []
    return list(dict.fromkeys(getattr(settings, PRODUCTS[kind].suppliers_setting)))


def in_use() -> list[str]:
    return [name for kind in Kind for name in switched_on(kind)]


def connect(name: str, sandbox: str, **overrides: Any) -> Supplier:
    """With a sandbox's address, the real keys are never used."""
    entry = SUPPLIERS[name]
    options = {key: value for key, value in _read(entry.optional).items() if value != ""}
    options["timeout"] = settings.SUPPLIER_TIMEOUT.total_seconds()
    if sandbox:
        options |= {key: value.format(sandbox) for key, value in entry.sandbox.items()}
    else:
        options |= _read(entry.required)
    if entry.is_gds:
        options["agency"] = SANDBOX_AGENCY if sandbox else _agency()
    return entry.adapter(**options | overrides)


def _agency() -> Agency:
    zone = ZoneInfo(settings.AGENCY_TIME_ZONE)
    return Agency(**_read(AGENCY_SETTINGS), region=settings.AGENCY_REGION, zone=zone)


def _read(names: dict[str, str]) -> dict[str, Any]:
    return {argument: getattr(settings, name) for argument, name in names.items()}
