"""The place that a hotel should be near."""

from travelagent.domain.distance import great_circle_km
from travelagent.domain.value import Value


class Landmark(Value):
    """A point that hotels are searched around: an address, a venue, an office or a centre."""

    name: str = ""
    """Empty for the centre of a city."""
    latitude: float
    longitude: float

    def kilometres_to(self, latitude: float, longitude: float) -> float:
        return great_circle_km(self.latitude, self.longitude, latitude, longitude)
