"""Approval settings, fare families and exchange rates."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy
from unfold.admin import ModelAdmin

from policy.admin import pages
from policy.admin.pages import DRAFT_PAGE, require
from policy.engine import wording
from policy.models import ExchangeRate, FareFamily, Settings


class DraftAdmin(ModelAdmin):  # type: ignore[misc]
    """Edits a part of the draft. Saving leads to the page where the draft is published."""

    change_form_template = "admin/policy/draft_part.html"

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponseBase:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponseBase:
        if "_publish" in request.POST:
            pages.publish(
                request, note=f"{wording.capitalized(str(self.opts.verbose_name))} changed"
            )
        else:
            messages.success(request, gettext("Saved in the draft."))
        return redirect(DRAFT_PAGE)


@admin.register(Settings)
class SettingsAdmin(DraftAdmin):
    fieldsets = [
        (None, {"fields": ["deadline_hours", "reminder_hours", "silence", "fallback_approver"]}),
        (gettext_lazy("When a traveler is stranded"), {"fields": ["allowance"]}),
        (gettext_lazy("Currencies"), {"fields": ["rate_max_age_days"]}),
    ]
    autocomplete_fields = ["fallback_approver"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Settings | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponseBase:
        require(self.has_view_or_change_permission(request))
        row, _ = Settings.objects.get_or_create(pk=1)
        return redirect("admin:policy_settings_change", row.pk)


@admin.register(FareFamily)
class FareFamilyAdmin(DraftAdmin):
    list_display = ["name", "cabin", "type"]
    search_fields = ["name"]


@admin.register(ExchangeRate)
class ExchangeRateAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["__str__", "source"]
    search_fields = ["base", "quote"]
    date_hierarchy = "day"
