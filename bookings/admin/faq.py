from django.contrib import admin
from unfold.admin import ModelAdmin

from bookings.models import FaqEntry


@admin.register(FaqEntry)
class FaqEntryAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["question", "published", "updated_at"]
    list_filter = ["published"]
    search_fields = ["question", "also_asked_as", "answer"]
