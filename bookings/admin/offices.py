from django.contrib import admin
from unfold.admin import ModelAdmin

from bookings.models import Office


@admin.register(Office)
class OfficeAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["name", "address", "city"]
    search_fields = ["name", "address", "city"]
