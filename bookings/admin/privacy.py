"""The privacy officer's pages: erasing people, and legal holds."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from audit.redaction import validate_no_secret
from bookings.core.errors import BookingError
from bookings.models import Erasure, LegalHold
from bookings.privacy import erasure, trail
from travelagent.accounts.admin import UserAdmin
from travelagent.accounts.admin.pages import ask
from travelagent.accounts.authentication import actor
from travelagent.accounts.models import User
from travelagent.accounts.staff import out_of_reach_of
from travelagent.read_only_admin import ReadOnlyAdmin

MAX_AT_ONCE = 20

# Accounts cannot import bookings, so the action is added from this side.
admin.site.unregister(User)


@admin.register(User)
class PersonAdmin(UserAdmin):
    actions = ["erase"]

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("bookings.add_erasure")

    @admin.action(description=_("Erase personal data"), permissions=["erase"])
    def erase(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse | None:
        if refusal := _refusal(actor(request), people):
            self.message_user(request, refusal, messages.ERROR)
        elif request.POST.get("confirmed"):
            for person in people:
                self._erase(request, person)
        else:
            return ask(request, "erase.html", _("Erase personal data"), people)
        return None

    def _erase(self, request: HttpRequest, person: User) -> None:
        """These messages name nobody, since they may be stored in the officer's session."""
        try:
            result = erasure.request_erasure(person, by=actor(request))
        except BookingError as error:
            self.message_user(request, f"Person {person.pk}: {error}", messages.WARNING)
            return
        if result.completed_at:
            self.message_user(
                request, _("Person %(pk)s is erased.") % {"pk": person.pk}, messages.SUCCESS
            )
        else:
            waiting = _("Person %(pk)s will be erased once none of this holds.") % {"pk": person.pk}
            self.message_user(request, f"{waiting} {result.waiting_for}", messages.WARNING)


@admin.register(Erasure)
class ErasureAdmin(ReadOnlyAdmin):
    """Deleting a pending erasure withdraws the request."""

    list_display = ["__str__", "person", "requested_at", "completed_at", "waiting_for"]
    list_select_related = ["person"]
    fields = ["person", "requested_by", "requested_at", "waiting_for", "completed_at"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Erasure | None = None) -> bool:
        is_done = obj is not None and obj.completed_at is not None
        return not is_done and request.user.has_perm("bookings.delete_erasure")

    def delete_model(self, request: HttpRequest, obj: Erasure) -> None:
        erasure.withdraw(obj, by=actor(request))


class LegalHoldForm(forms.ModelForm[LegalHold]):
    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"]
        validate_no_secret(reason)
        return reason


@admin.register(LegalHold)
class LegalHoldAdmin(ModelAdmin):  # type: ignore[misc]
    form = LegalHoldForm
    list_display = ["__str__", "person", "reason", "ends_on"]
    list_select_related = ["person"]
    autocomplete_fields = ["person"]
    actions = None

    def get_readonly_fields(self, request: HttpRequest, obj: LegalHold | None = None) -> list[str]:
        return ["person"] if obj else []

    def save_model(self, request: HttpRequest, obj: LegalHold, form: Any, change: bool) -> None:
        obj.save()
        summary = f"{obj} is in force until {obj.ends_on}"
        trail.log("hold.set", summary, person_id=obj.person_id, actor=actor(request))

    def delete_model(self, request: HttpRequest, obj: LegalHold) -> None:
        summary = f"{obj} was lifted"
        trail.log("hold.lifted", summary, person_id=obj.person_id, actor=actor(request))
        obj.delete()


def _refusal(by: User, people: QuerySet[User]) -> str | None:
    if people.count() > MAX_AT_ONCE:
        return _("Erase at most %(limit)s people at a time.") % {"limit": MAX_AT_ONCE}
    if by in people:
        return _("You cannot erase yourself.")
    if people.filter(pk__in=out_of_reach_of(by)).exists():
        return _("Only a superuser can erase a member of staff.")
    return None
