from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from bookings.approvals.approvers import record_absence
from bookings.models import Absence


@admin.register(Absence)
class AbsenceAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["approver", "cover", "first_day", "last_day"]
    list_select_related = ["approver", "cover"]
    autocomplete_fields = ["approver", "cover"]
    ordering = ["-last_day"]

    def save_model(self, request: HttpRequest, obj: Absence, form: Any, change: bool) -> None:
        record_absence(obj)
