from django.contrib import admin
from unfold.admin import ModelAdmin

from bookings.models import NegotiatedFare


@admin.register(NegotiatedFare)
class NegotiatedFareAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["__str__", "airline", "code"]
    search_fields = ["airline", "code"]
