"""Published versions: read, compared and restored, never edited."""

from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from policy import publishing
from policy.admin import pages
from policy.admin.pages import DRAFT_PAGE, page, require
from policy.engine import Policy
from policy.models import Version
from policy.review import by_heading
from policy.selectors import draft_policy, published_policy
from travelagent.accounts.authentication import actor
from travelagent.read_only_admin import ReadOnlyAdmin


@admin.register(Version)
class VersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "published_at", "published_by", "note"]
    list_select_related = ["published_by"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("content")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.restore_view)
        restore = path("<int:number>/restore/", view, name="policy_version_restore")
        return [restore, *super().get_urls()]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require(self.has_view_permission(request) and request.method != "POST")
        version = self.get_object(request, object_id)
        if version is None:
            raise Http404(_("No such version was published."))
        other = self.get_object(request, request.GET.get("against", version.number - 1))
        policy = version.policy
        numbers = list(Version.objects.values_list("number", flat=True))
        return page(
            self,
            request,
            "version.html",
            title=str(version),
            original=version,
            policy=policy,
            sections=by_heading(policy.rules),
            other=other,
            numbers=numbers,
            in_force=version.number == numbers[0],
            changes=pages.changes(other.policy if other else Policy(), policy),
        )

    def restore_view(self, request: HttpRequest, number: int) -> HttpResponseBase:
        require(request.user.has_perm(pages.PUBLISH))
        version = get_object_or_404(Version, number=number)
        if request.method != "POST":
            published = published_policy()
            return page(
                self,
                request,
                "restore.html",
                title=_("Restore version %(number)s") % {"number": number},
                original=version,
                changes=pages.changes(published, version.policy),
                lost=pages.changes(published, draft_policy()),
            )
        try:
            restored = publishing.restore(version, by=actor(request))
        except publishing.PublishingError as error:
            messages.warning(request, str(error))
        else:
            messages.success(
                request,
                _("Version %(number)s is in force again, as %(other_number)s.")
                % {"number": number, "other_number": restored.number},
            )
        return redirect(DRAFT_PAGE)
