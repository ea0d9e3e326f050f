"""The draft: its overview with the preview, and each rule's form."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminTextInputWidget

from audit.redaction import validate_no_secret
from policy import engine, publishing
from policy.admin import pages
from policy.admin.pages import DRAFT_PAGE, page, require
from policy.drafting import save_rule
from policy.engine.changes import fingerprint
from policy.engine.rules import CapTableRule
from policy.forms import CATALOG, FORMS
from policy.forms.base import RuleForm
from policy.forms.hotels import CapTableForm
from policy.imports.hotel_caps import describe
from policy.models import Rule, Version
from policy.review import by_heading, concerns
from policy.selectors import draft_policy, published_policy, rates_in_force
from policy.signals import list_past_searches

PREVIEWED_SEARCHES = 200


class PublishForm(forms.Form):
    reviewed = forms.CharField(widget=forms.HiddenInput)
    note = forms.CharField(
        label=gettext_lazy("Why it changes"),
        max_length=200,
        required=False,
        validators=[validate_no_secret],
        widget=UnfoldAdminTextInputWidget,
    )


@admin.register(Rule)
class RuleAdmin(ModelAdmin):  # type: ignore[misc]
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("publish/", view(require_POST(self.publish_view)), name="policy_rule_publish"),
            path("discard/", view(self.discard_view), name="policy_rule_discard"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(self.has_view_or_change_permission(request))
        rates = rates_in_force()
        published = published_policy().replace(rates=rates)
        draft = draft_policy().replace(rates=rates)
        changes = pages.changes(published, draft)
        return page(
            self,
            request,
            "draft.html",
            title=_("Travel policy"),
            version=Version.objects.defer("content").first(),
            draft=draft,
            sections=by_heading(draft.rules),
            unpublished={rule.id for rule in draft.rules if rule not in published.rules},
            concerns=concerns(draft, timezone.localdate()),
            changes=changes,
            preview=_preview(published, draft) if changes else None,
            form=PublishForm(initial={"reviewed": fingerprint(draft)}),
            may_edit=self.has_change_permission(request),
        )

    def publish_view(self, request: HttpRequest) -> HttpResponseBase:
        require(request.user.has_perm(pages.PUBLISH))
        form = PublishForm(request.POST)
        if form.is_valid():
            pages.publish(request, **form.cleaned_data)
        else:
            messages.error(request, _("Nothing was published. Keep the note to 200 characters."))
        return redirect(DRAFT_PAGE)

    def discard_view(self, request: HttpRequest) -> HttpResponseBase:
        require(self.has_change_permission(request) and self.has_delete_permission(request))
        if request.method == "POST":
            publishing.discard_draft()
            messages.success(request, _("The draft is the published policy again."))
            return redirect(DRAFT_PAGE)
        changes = pages.changes(published_policy(), draft_policy())
        return page(self, request, "discard.html", title=_("Discard the draft"), changes=changes)

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponseBase:
        require(self.has_add_permission(request))
        if form_class := FORMS.get(request.GET.get("kind", "")):
            return self._edit(request, form_class, None)
        return page(self, request, "kinds.html", title=_("Add a rule"), catalog=_catalog())

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponseBase:
        require(self.has_view_or_change_permission(request))
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404(_("The draft has no such rule."))
        require(request.method != "POST" or self.has_change_permission(request))
        return self._edit(request, FORMS[row.value.kind], row)

    def _edit(
        self, request: HttpRequest, form_class: type[RuleForm], row: Rule | None
    ) -> HttpResponseBase:
        rule = row.value if row else None
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        form = form_class(*posted, rule=rule)
        if form.is_valid():
            if not (isinstance(form, CapTableForm) and request.FILES):
                return self._save(request, form)
            form = form.for_confirmation()
            form.is_valid()
        imported = form.imported if isinstance(form, CapTableForm) else None
        caps = imported.caps if imported else rule.caps if isinstance(rule, CapTableRule) else ()
        published, draft = published_policy(), draft_policy()
        return page(
            self,
            request,
            "rule.html",
            title=form.title,
            form=form,
            rule=rule,
            caps=[(describe(cap), cap.limit) for cap in caps],
            imported=imported,
            warnings=imported.warnings(timezone.localdate()) if imported else [],
            needs_file=isinstance(form, CapTableForm) and not caps,
            other_changes=pages.changes(_without(published, row), _without(draft, row)),
            reviewed=fingerprint(draft),
            may_edit=row is None or self.has_change_permission(request),
            may_delete=row is not None and self.has_delete_permission(request),
        )

    @transaction.atomic
    def _save(self, request: HttpRequest, form: RuleForm) -> HttpResponseBase:
        publishing.lock_draft()
        # Publishing covers the whole draft, so the draft must still be what the form showed.
        shown = request.POST.get("reviewed")
        stale = shown if shown != fingerprint(draft_policy()) else None
        row = save_rule(form.build())
        (self.log_change if form.rule else self.log_addition)(request, row, str(row))
        if "_publish" in request.POST:
            with translation.override(None):  # The note is kept with the version.
                note = f"{'Changed' if form.rule else 'Added'} a rule: {form.title.lower()}"
            pages.publish(request, note=note, reviewed=stale)
        else:
            messages.success(request, _("Saved in the draft: %(row)s") % {"row": row})
        return redirect(DRAFT_PAGE)


def _preview(published: engine.Policy, draft: engine.Policy) -> engine.Preview:
    answers: list[tuple[Any, Any]] = list_past_searches.send(None, limit=PREVIEWED_SEARCHES)
    return engine.preview(published, draft, (search for _, found in answers for search in found))


def _catalog() -> dict[str, list[dict[str, str]]]:
    return {
        str(heading): [
            {"kind": form.kind(), "title": str(form.title), "example": str(form.example)}
            for form in forms
        ]
        for heading, forms in CATALOG.items()
    }


def _without(policy: engine.Policy, row: Rule | None) -> engine.Policy:
    return policy.replace(
        rules=tuple(rule for rule in policy.rules if not row or rule.id != row.pk)
    )
