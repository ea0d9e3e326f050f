"""People in the admin. Fields are listed one by one, so travel documents never appear."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action
from unfold.forms import AdminPasswordChangeForm

from travelagent.accounts import api_tokens, hooks, invitations, leaving, mfa, sso_binding
from travelagent.accounts.admin import importing
from travelagent.accounts.admin.forms import NewPersonForm, PersonForm
from travelagent.accounts.admin.pages import ask, tell_loose_ends
from travelagent.accounts.authentication import actor
from travelagent.accounts.errors import AccountError
from travelagent.accounts.models import TravelerGroup, User
from travelagent.accounts.staff import out_of_reach_of

MAX_AT_ONCE = 500
"""A confirmation page has a field for each person, and Django accepts at most 1,000 fields."""

_ROLES: Any = ["is_staff", "groups", "is_superuser"]
_ACCOUNT: Any = (
    None,
    {
        "fields": ["email", "is_active"],
        "description": _("Once an account is in use, only a superuser can change its address."),
    },
)
_TICKET: Any = (
    _("On the ticket"),
    {"fields": [*User.TICKET_FIELDS, "ticket_first_name", "ticket_last_name"]},
)


@admin.register(User)
class UserAdmin(BaseUserAdmin[User], ModelAdmin):  # type: ignore[misc]
    form = PersonForm
    add_form = NewPersonForm
    add_form_template = None
    change_form_before_template = "admin/accounts/_snapshot.html"
    change_password_form = AdminPasswordChangeForm
    ordering = ["email"]
    list_display = ["address", "first_name", "last_name", "manager", "home_airport", "standing"]
    list_filter = ["is_active", "traveler_groups", "groups", ("host", admin.EmptyFieldListFilter)]
    list_select_related = ["manager", "invitation"]
    search_fields = ["email", "contact_email", "first_name", "last_name"]
    autocomplete_fields = ["manager", "traveler_groups", "arrangers", "host"]
    filter_horizontal = ["groups"]
    actions_list = ["import_file"]
    fieldsets = [
        (None, {"fields": ["email", "password", "is_active"]}),
        _TICKET,
        (_("Travel"), {"fields": ["home_airport", "time_zone", "locale", "arrangers"]}),
        (_("Policy"), {"fields": ["manager", "traveler_groups"]}),
        (
            _("Staff roles"),
            {"fields": _ROLES, "description": _("A role opens the admin without the Staff box.")},
        ),
    ]
    add_fieldsets = [
        (None, {"fields": ["email", "first_name", "last_name", "invite"]}),
        (_("Policy"), {"fields": ["manager", "traveler_groups"]}),
    ]
    guest_fieldsets = [
        (_("Guest"), {"fields": ["host", "contact_email", "traveler_groups"]}),
        _TICKET,
    ]

    @admin.display(description=_("e-mail address"), ordering="email")
    def address(self, person: User) -> str:
        return person.mailbox

    @admin.display(description=_("standing"))
    def standing(self, person: User) -> str:
        if person.host_id:
            return gettext("Guest")
        if not person.is_active:
            return gettext("Deactivated")
        if invitation := getattr(person, "invitation", None):
            return gettext("Invitation expired") if invitation.has_expired else gettext("Invited")
        return gettext("Active") if person.last_login else gettext("Never signed in")

    # Who may do what

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        if obj and out_of_reach_of(actor(request)).filter(pk=obj.pk).exists():
            return False
        return super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        """Protects the address: whoever sets it can reset the password and approve as its owner."""
        if actor(request).is_superuser:
            return []
        is_in_use = obj is not None and (obj.last_login or obj.has_usable_password())
        return [*_ROLES, "email"] if is_in_use else _ROLES

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj and obj.host_id:
            return self.guest_fieldsets
        if obj and not actor(request).is_superuser:
            return [_ACCOUNT, *self.fieldsets[1:]]
        return super().get_fieldsets(request, obj)

    def get_form(self, request: HttpRequest, obj: User | None = None, **options: Any) -> Any:  # type: ignore[override]
        form: Any = super().get_form(request, obj, **options)
        form.actor = actor(request)  # The class is made anew for each request.
        return form

    def get_field_queryset(self, db: Any, db_field: Any, request: HttpRequest) -> Any:
        if db_field.related_model is User:
            return User.objects.filter(host=None).order_by("email")
        return super().get_field_queryset(db, db_field, request)

    def get_search_results(self, request: HttpRequest, people: Any, term: str) -> Any:
        """Autocompletion offers no guest as a manager, an arranger or a host."""
        if request.GET.get("model_name") == "user":
            people = people.filter(host=None)
        return super().get_search_results(request, people, term)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:  # noqa: A002
        """Superusers only, since whoever sets an approver's password can approve in their name."""
        if not actor(request).is_superuser:
            raise PermissionDenied(gettext("Only a superuser can set someone’s password."))
        person = self.get_object(request, id)
        if person and not person.is_active:
            raise PermissionDenied(gettext("A guest or a deactivated person has no password."))
        with transaction.atomic():
            response = super().user_change_password(request, id, form_url)
            # Django notifies the validators of a new password, but not of a disabled one.
            if person and not User.objects.filter(pk=person.pk, password=person.password):
                api_tokens.revoke_and_tell(person, because="their password was turned off")
        return response

    def log_change(self, request: HttpRequest, obj: User, message: Any) -> Any:
        """Audits an edit or a new password. Field names are recorded, and values are not."""
        if fields := [name for edit in message for name in edit["changed"]["fields"]]:
            summary = f"Edited in the admin: {', '.join(fields)}"
            hooks.audit("person.edited", summary, actor=actor(request), person=obj.pk)
        return super().log_change(request, obj, message)

    # Saving

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """Locks the row during a POST, since the form merges its data with the stored values."""
        person = super().get_object(request, object_id, from_field)
        if person and request.method == "POST" and transaction.get_connection().in_atomic_block:
            return User.objects.select_for_update(no_key=True).filter(pk=person.pk).first()
        return person

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        """Only what was edited is written, and the Active box is left to `save_related`."""
        if not change:
            obj.save()
            return
        if form.merge_notice:
            messages.info(request, form.merge_notice)
        if "email" in form.changed_data:
            # Links that were sent to the old address must not open the account.
            invitations.withdraw([User.objects.get(pk=obj.pk)])
            EmailAddress.objects.filter(user=obj).delete()
        columns = {field.name for field in User._meta.fields} - {"is_active", "password"}
        obj.save(update_fields=columns.intersection(form.changed_data))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        person = form.instance
        if form.cleaned_data.get("invite"):
            self.invite(request, User.objects.filter(pk=person.pk))
        elif "is_active" in form.changed_data and person.is_active:
            leaving.reactivate([person], by=actor(request))
            messages.info(request, gettext("They have no password now. Send them an invitation."))
        elif "is_active" in form.changed_data:
            leaving.deactivate([person], by=actor(request))
            tell_loose_ends(request, leaving.loose_ends([person]))

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: Any = None) -> Any:
        """Skips Django's second step for a new user, which is not needed without a password."""
        return ModelAdmin.response_add(self, request, obj, post_url_continue)

    # The list and its actions

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        is_told = request.method == "GET" and self.has_change_permission(request)
        if is_told and (addresses := hooks.undelivered_invitations()):
            text = ngettext(
                "The mail server has not taken %(count)d invitation (%(some)s).",
                "The mail server has not taken %(count)d invitations (%(some)s, …).",
                len(addresses),
            ) % {"count": len(addresses), "some": addresses[0]}
            advice = gettext("Each is retried for a day and a half. Check EMAIL_URL.")
            messages.warning(request, f"{text} {advice}")
        return super().changelist_view(request, extra_context)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Adds actions here, because other apps replace the `actions` attribute."""
        actions: dict[str, Any] = super().get_actions(request)
        if not self.has_change_permission(request):
            return actions
        names = ["invite", "deactivate", "reset_mfa"]
        # Superusers only: an unbound account goes to whoever signs in with its address.
        if actor(request).is_superuser:
            names.append("unbind_sso")
        return {name: self.get_action(name) for name in names} | actions

    def response_action(self, request: HttpRequest, queryset: QuerySet[User]) -> Any:
        try:
            return super().response_action(request, queryset)
        except AccountError as error:
            messages.error(request, str(error))
            return None

    @action(  # type: ignore[untyped-decorator]
        description=_("Import"),
        url_path="import",
        icon="upload",
        permissions=["add", "change"],
    )
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return importing.view(request)

    @admin.action(description=_("Send an invitation"))
    def invite(self, request: HttpRequest, people: QuerySet[User]) -> None:
        by, selected = actor(request), people.count()
        invited = len(invitations.invite(people.exclude(pk__in=out_of_reach_of(by)), by=by))
        if invited:
            text = ngettext("%(n)d invitation is queued.", "%(n)d invitations are queued.", invited)
            messages.success(request, text % {"n": invited})
        if selected > invited:
            text = gettext(
                "Not invited: %(n)d. Guests, deactivated people and those who can reset their "
                "password are left out, and only a superuser can invite staff."
            )
            messages.warning(request, text % {"n": selected - invited})

    @admin.action(description=_("Deactivate"))
    def deactivate(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse | None:
        chosen = _at_most(people.filter(host=None))
        leaving.check_may_deactivate(chosen, by=actor(request))
        if "confirmed" not in request.POST:
            ends = leaving.loose_ends(chosen)
            return ask(request, "deactivate.html", _("Deactivate"), chosen, loose_ends=ends)
        leavers = leaving.deactivate(chosen, by=actor(request))
        text = ngettext(
            "%(n)d person is deactivated.", "%(n)d people are deactivated.", len(leavers)
        )
        messages.success(request, text % {"n": len(leavers)})
        tell_loose_ends(request, leaving.loose_ends(leavers))
        return None

    @admin.action(description=_("Reset two-factor authentication"))
    def reset_mfa(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse | None:
        chosen = _at_most(people)
        if people.filter(pk__in=out_of_reach_of(actor(request))).exists():
            raise AccountError(gettext("Only a superuser can do this for a member of staff."))
        if "confirmed" not in request.POST:
            return ask(request, "reset_mfa.html", _("Reset two-factor authentication"), chosen)
        count = mfa.reset(people, by=actor(request))
        messages.success(request, gettext("Second factors reset: %(n)d.") % {"n": count})
        return None

    @admin.action(description=_("Unbind from single sign-on"))
    def unbind_sso(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse | None:
        chosen = _at_most(people)
        if "confirmed" not in request.POST:
            return ask(request, "unbind_sso.html", _("Unbind from single sign-on"), chosen)
        count = sso_binding.unbind(people, by=actor(request))
        messages.success(request, gettext("Accounts unbound: %(n)d.") % {"n": count})
        return None


@admin.register(TravelerGroup)
class TravelerGroupAdmin(ModelAdmin):  # type: ignore[misc]
    search_fields = ["name"]


def _at_most(people: QuerySet[User]) -> list[User]:
    chosen = list(people[: MAX_AT_ONCE + 1])
    if not 0 < len(chosen) <= MAX_AT_ONCE:
        text = gettext("Select from 1 to %(n)d people who have an account.")
        raise AccountError(text % {"n": MAX_AT_ONCE})
    return chosen
