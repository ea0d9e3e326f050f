"""The places that a hotel can be near: the company's offices, and what a supplier looked up."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from bookings.core import timing
from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.shopping import RetriedRead
from travelagent.domain.distance import great_circle_km
from travelagent.domain.landmarks import Landmark
from travelagent.domain.places import find_places
from travelagent.domain.trips import Place

MAX_KM_FROM_CITY = 80
"""Anything further from a city's centre is somewhere else, even if it has the name asked for."""


def is_in(city: Place, latitude: float, longitude: float) -> bool:
    return great_circle_km(city.latitude, city.longitude, latitude, longitude) <= MAX_KM_FROM_CITY


def _degrees(limit: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(-limit), MaxValueValidator(limit)]


class Office(models.Model):
    name = models.CharField(
        max_length=100, unique=True, help_text="As travelers call it, such as “Harbour office”."
    )
    address = models.CharField(max_length=200, help_text="The street and number.")
    city = models.CharField(max_length=100, help_text="Such as “Berlin”, or “Portland, Maine”.")
    latitude = models.FloatField(
        null=True,
        blank=True,
        validators=_degrees(90),
        help_text="Without a latitude and longitude, the hotel supplier looks up the address.",
    )
    longitude = models.FloatField(null=True, blank=True, validators=_degrees(180))

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if (self.latitude is None) != (self.longitude is None):
            raise ValidationError(_("Give both the latitude and the longitude, or neither."))
        if not self.city:
            return
        cities = find_places(self.city)
        if not cities:
            raise ValidationError({"city": _("No city of that name was found.")})
        if len(cities) > 1:
            names = "; ".join(city.full_name for city in cities)
            raise ValidationError({"city": _("Say which: %(cities)s.") % {"cities": names}})
        self.city = cities[0].full_name
        if (point := self.point) and not is_in(cities[0], point.latitude, point.longitude):
            values = {"km": MAX_KM_FROM_CITY, "city": self.city}
            raise ValidationError(_("That point is over %(km)d km from %(city)s.") % values)

    @cached_property
    def place(self) -> Place | None:
        return next(iter(find_places(self.city)), None)

    @property
    def point(self) -> Landmark | None:
        if self.latitude is None or self.longitude is None:
            return None
        return Landmark(name=self.name, latitude=self.latitude, longitude=self.longitude)


class PlaceLookup(RetriedRead):
    """An address or a venue that was put to a supplier. Its answer serves the whole booking."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="place_lookups")
    text = models.TextField()
    answered = models.BooleanField(default=False)
    found: ValueField[Landmark | None] = ValueField(Landmark, null=True)

    def __str__(self) -> str:
        return "place look-up"

    @property
    def is_over(self) -> bool:
        return self.answered or self.failures >= timing.READ_ATTEMPTS
