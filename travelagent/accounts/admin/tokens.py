from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from travelagent.accounts import api_tokens
from travelagent.accounts.authentication import actor
from travelagent.accounts.models import ApiToken
from travelagent.read_only_admin import ReadOnlyAdmin


@admin.register(ApiToken)
class ApiTokenAdmin(ReadOnlyAdmin):
    """People make their own tokens. Here a superuser sees them, and deletes one to revoke it."""

    list_display = fields = [
        "name",
        "user",
        "staff_powers",
        "created_at",
        "expires_at",
        "last_used_at",
    ]
    list_select_related = ["user"]
    search_fields = ["name", "user__email"]

    def has_delete_permission(self, request: HttpRequest, obj: ApiToken | None = None) -> bool:
        return request.user.has_perm("accounts.delete_apitoken")

    def delete_model(self, request: HttpRequest, obj: ApiToken) -> None:
        api_tokens.revoke([obj], by=actor(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ApiToken]) -> None:
        api_tokens.revoke(queryset, by=actor(request))
