"""Rules that prefer, require or block airlines and hotel chains."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from policy.engine import wording
from policy.engine.context import RuleContext
from policy.engine.rules.base import BaseRule, Breach, FlightRule, HotelRule, Subject
from policy.engine.rules.terms import mention
from travelagent.domain.airlines import airline_country, airline_name
from travelagent.domain.offers import FlightOffer, HotelOffer


class Stance(StrEnum):
    PREFER = "prefer"
    REQUIRE = "require"
    BLOCK = "block"


class SupplierRule(BaseRule):
    stance: Stance

    about = Subject.SUPPLIER

    @property
    def suppliers(self) -> list[str]:
        raise NotImplementedError

    @property
    def statement(self) -> str:
        names = wording.listed(self.suppliers)
        match self.stance:
            case Stance.PREFER:
                return f"{self.judges.plural} with {names} are preferred and shown first"
            case Stance.REQUIRE:
                return f"book {self.judges.plural} with {names}; anything else {self.consequence}"
            case Stance.BLOCK:
                return f"a {self.judges} with {names} {self.consequence}"


class AirlineRule(SupplierRule, FlightRule):
    """Goes by the marketing carrier. A block also covers the operating and ticketing carriers."""

    kind: Literal["airline"] = "airline"
    airlines: tuple[str, ...] = ()
    nationalities: tuple[str, ...] = ()

    @property
    def suppliers(self) -> list[str]:
        flags = (f"an airline of {wording.territory(code)}" for code in self.nationalities)
        return [*map(airline_name, self.airlines), *flags]

    def prefers(self, offer: FlightOffer) -> bool:
        return self.stance is Stance.PREFER and all(
            self._is_listed(segment.carrier) for leg in offer.slices for segment in leg.segments
        )

    def check(self, offer: FlightOffer, context: RuleContext) -> Breach | None:
        segments = context.segments(offer)
        if self.stance is Stance.BLOCK:
            codes = [
                code
                for segment in segments
                for code in (segment.carrier, segment.operating_carrier)
                if code
            ]
            for code in dict.fromkeys([*codes, offer.airline]):
                if (named := self._is_listed(code)) is not False:
                    blocked = Breach(f"{airline_name(code)} is a blocked airline")
                    return blocked if named else self._unknown_nationality(code)
        elif self.stance is Stance.REQUIRE:
            for code, segment in {segment.carrier: segment for segment in segments}.items():
                if (named := self._is_listed(code)) is None:
                    return self._unknown_nationality(code)
                if not named:
                    wanted = context.cached(id(self), lambda: wording.listed(self.suppliers))
                    return Breach(
                        f"{segment.flight} is sold by {segment.carrier_name}, not {wanted}"
                    )
        return None

    def _is_listed(self, code: str) -> bool | None:
        if code in self.airlines:
            return True
        if not self.nationalities:
            return False
        country = airline_country(code)
        return None if country is None else country in self.nationalities

    def _unknown_nationality(self, code: str) -> Breach:
        return Breach(f"The nationality of the airline {code} is not known")


class HotelChainRule(SupplierRule, HotelRule):
    kind: Literal["hotel_chain"] = "hotel_chain"
    names: tuple[str, ...] = Field(min_length=1)
    """Looked for, as whole words, in the hotel's name and its chain's."""

    @property
    def suppliers(self) -> list[str]:
        return list(self.names)

    def prefers(self, offer: HotelOffer) -> bool:
        return self.stance is Stance.PREFER and self._named(offer) is not None

    def check(self, offer: HotelOffer, context: RuleContext) -> Breach | None:
        if self.stance is Stance.BLOCK and (name := self._named(offer)):
            return Breach(f"{name} is a blocked hotel or chain")
        if self.stance is Stance.REQUIRE and not self._named(offer):
            return Breach(f"{offer.name} is not part of {wording.listed(self.names)}")
        return None

    def _named(self, offer: HotelOffer) -> str | None:
        return mention(self.names, offer.name) or mention(self.names, offer.chain or "")
