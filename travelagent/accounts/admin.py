from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from travelagent.accounts.models import ApiToken, TravelerGroup, User

# The roles' permissions are set in code, by roles.py.
admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(BaseUserAdmin[User], ModelAdmin):  # type: ignore[misc]
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    ordering = ["email"]
    list_display = ["email", "first_name", "last_name", "manager", "home_airport", "is_active"]
    list_filter = ["is_active", "traveler_groups", "groups"]
    list_select_related = ["manager"]
    search_fields = ["email", "first_name", "last_name"]
    autocomplete_fields = ["manager", "traveler_groups"]
    filter_horizontal = ["groups"]
    fieldsets = [
        (None, {"fields": ["email", "password", "is_active"]}),
        ("On the ticket", {"fields": User.TICKET_FIELDS}),
        ("Travel", {"fields": ["home_airport", "time_zone", "locale"]}),
        ("Policy", {"fields": ["manager", "traveler_groups"]}),
        ("Staff roles", {"fields": ["is_staff", "groups", "is_superuser"]}),
    ]
    add_fieldsets = [(None, {"fields": ["email", "usable_password", "password1", "password2"]})]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        return [] if _is_superuser(request) else ["is_staff", "groups", "is_superuser"]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Whoever can set a staff member's password or e-mail address can take their role.
        if obj and (obj.is_staff or obj.is_superuser) and not _is_superuser(request):
            return False
        return super().has_change_permission(request, obj)


@admin.register(TravelerGroup)
class TravelerGroupAdmin(ModelAdmin):  # type: ignore[misc]
    search_fields = ["name"]


@admin.register(ApiToken)
class ApiTokenAdmin(ModelAdmin):  # type: ignore[misc]
    """Tokens come from `travelagent issue_token`; here they are seen and revoked."""

    list_display = ["name", "user", "created_at"]
    readonly_fields = ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


def _is_superuser(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_superuser
