"""A search's offers in one column: all of them, in little room, and quick to read again."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from bookings.models.fields import ValueField
from travelagent import columns
from travelagent.domain.offers import AnyOffer, Offer, Slice
from travelagent.suppliers.outcomes import CutShort

MAX_REMEMBERED_OFFERS = 7_000
"""In each process, which spares sorting and filtering a parse. They take about 35 MB."""

CUT_SHORT = "cut_short"
OFFERS: TypeAdapter[tuple[AnyOffer, ...]] = TypeAdapter(tuple[Offer, ...])


class StoredOffers(tuple[AnyOffer, ...]):
    """Offers that know their stored form."""

    text: str
    is_cut_short: bool
    """A limit on the number of results was reached."""


def compact(offers: Sequence[AnyOffer]) -> StoredOffers:
    """The same offers, sharing what they have in common. Do this before taking any lock."""
    if isinstance(offers, StoredOffers):
        return offers
    return _remembered.read(_write(offers))


def forget_parsed() -> None:
    _remembered.clear()


class OffersField(ValueField[tuple[AnyOffer, ...]]):
    def __init__(self) -> None:
        super().__init__(tuple[Offer, ...], default=tuple)

    def from_db_value(self, value: str | None, *args: Any) -> tuple[AnyOffer, ...] | None:
        return self.to_python(value)

    def to_python(self, value: str | tuple[AnyOffer, ...] | None) -> tuple[AnyOffer, ...] | None:
        return _remembered.read(value) if isinstance(value, str) else value

    def get_prep_value(self, value: tuple[AnyOffer, ...] | None) -> str | None:
        return value.text if isinstance(value, StoredOffers) else _write(value or ())


def _write(offers: Sequence[AnyOffer]) -> str:
    table = columns.pack(OFFERS.dump_python(tuple(offers), mode="json"))
    return to_json({CUT_SHORT: table} if isinstance(offers, CutShort) else table).decode()


def _read(text: str) -> StoredOffers:
    """A flight is in hundreds of offers, and is built once. Version 0.1.0 stored a plain list."""
    table = from_json(text)
    is_cut_short = isinstance(table, dict) and CUT_SHORT in table
    rows = columns.unpack(table[CUT_SHORT] if is_cut_short else table)
    written = {id(journey): journey for row in rows for journey in row.get("slices", ())}
    built = {key: Slice.model_validate(journey) for key, journey in written.items()}
    offers = StoredOffers(
        OFFERS.validate_python(
            row | {"slices": [built[id(journey)] for journey in row["slices"]]}
            if "slices" in row
            else row
            for row in rows
        )
    )
    offers.text, offers.is_cut_short = text, is_cut_short
    return offers


class _Remembered:
    """The searches that were read last, by their text, so that none is ever out of date."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._searches: OrderedDict[str, StoredOffers] = OrderedDict()
        self._count = 0

    def read(self, text: str) -> StoredOffers:
        # Parsing under the lock costs no time, since only one thread runs Python anyway.
        with self._lock:
            if text not in self._searches:
                self._searches[text] = _read(text)
                self._count += len(self._searches[text])
            self._searches.move_to_end(text)
            offers = self._searches[text]
            while self._count > MAX_REMEMBERED_OFFERS:
                self._count -= len(self._searches.popitem(last=False)[1])
            return offers

    def clear(self) -> None:
        with self._lock:
            self._searches.clear()
            self._count = 0


_remembered = _Remembered()
