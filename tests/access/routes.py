"""Every route of the URLconf, with its parameters filled in from a company's rows."""

import re
from dataclasses import dataclass

from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.urls import get_resolver, reverse


@dataclass(frozen=True)
class Route:
    name: str
    parameters: tuple[str, ...]

    def __str__(self):
        return self.name

    @property
    def model(self):
        """The one whose admin it belongs to, if any."""
        by_name = {
            f"admin:{model._meta.app_label}_{model._meta.model_name}_": model
            for model in admin.site._registry
        }
        return next(
            (model for start, model in by_name.items() if self.name.startswith(start)), None
        )

    def urls(self, company):
        """One for each trip, if it takes a trip, since what is allowed depends on its state."""
        of_a_trip = "booking_id" in self.parameters or self.name.startswith("api:booking-")
        trips = company.trips if of_a_trip and self.parameters else company.trips[:1]
        for trip in trips:
            values = {name: self._value(name, company, trip) for name in self.parameters}
            yield reverse(self.name, kwargs=values), trip

    def _value(self, parameter, company, trip):
        if parameter == "booking_id" or self.name.startswith("api:booking-"):
            return trip.id
        if self.name == "admin:view_on_site":
            kind = ContentType.objects.get_for_model(trip.row)
            return {"content_type_id": kind.pk, "object_id": trip.id}[parameter]
        if parameter == "object_id":
            return company.row_of(self.model).pk
        return company.parameters.get(f"{self.name} {parameter}") or company.parameters[parameter]


def all_routes():
    """Those with no name only redirect an old admin address, or answer 404."""
    return list(dict.fromkeys(_walk(get_resolver().url_patterns, "", ())))


def _walk(patterns, namespace, parameters):
    for entry in patterns:
        names = (*parameters, *re.compile(entry.pattern.regex.pattern).groupindex)
        if hasattr(entry, "url_patterns"):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from _walk(entry.url_patterns, inner, names)
        elif entry.name:
            yield Route(namespace + entry.name, names)
