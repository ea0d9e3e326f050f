"""The compliance officer's pages."""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import wraps
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.text import smart_split
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_GET
from unfold.widgets import INPUT_CLASSES

from audit.export import RangeError, export_chain, export_range
from audit.keys import AuditKeyError
from audit.models import BOOKING_PREFIX, Chain, Checkpoint, Companion
from audit.timeline import open_timeline, rows_for
from travelagent.accounts.models import User
from travelagent.read_only_admin import LongListAdmin

EVENTS_PER_PAGE = 500
LONGEST_INDENTED = 300_000
"""In characters. Indenting an export triples its size."""


class RangeForm(forms.Form):
    _day = forms.DateInput({"type": "date", "class": " ".join(INPUT_CLASSES)})

    first_day = forms.DateField(widget=_day, input_formats=["%Y-%m-%d"])
    last_day = forms.DateField(widget=_day, input_formats=["%Y-%m-%d"])


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("booking", gettext("Bookings")), ("other", gettext("Other trails"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Chain]) -> QuerySet[Chain]:
        bookings = Q(name__startswith=BOOKING_PREFIX)
        return queryset.filter(
            {"booking": bookings, "other": ~bookings}.get(self.value() or "", Q())
        )


class StateFilter(admin.SimpleListFilter):
    """Lists the states of recent trails only, since Django's own filter would read every row."""

    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        latest = Chain.objects.order_by("-opened_at").values_list("state", flat=True)[:2000]
        return [(state, state.replace("_", " ").capitalize()) for state in sorted({*latest} - {""})]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Chain]) -> QuerySet[Chain]:
        return queryset.filter(state=self.value()) if self.value() else queryset


@admin.register(Checkpoint)
class CheckpointAdmin(LongListAdmin):
    list_display = ["number", "at", "size", "key"]
    ordering = ["-number"]


@admin.register(Chain)
class ChainAdmin(LongListAdmin):
    list_display = ["trail", "traveler", "opened_at", "last_state", "reference", "length"]
    list_display_links = None
    list_filter = [KindFilter, StateFilter, "opened_at"]
    ordering = ["-opened_at"]
    search_fields = ["name", "traveler_name", "state", "references"]
    search_help_text = gettext_lazy("Traveler, reference, state or date")

    @admin.display(ordering="name")
    def trail(self, chain: Chain) -> str:
        url = reverse("admin:audit_timeline", args=[chain.name])
        label = str(chain).partition("-")[0] if chain.is_booking else str(chain)
        return format_html('<a class="text-link" href="{}">{}</a>', url, label)

    @admin.display(ordering="traveler_name")
    def traveler(self, chain: Chain) -> str:
        names = [chain.traveler_name, *map(str, chain.companions.all())]
        return ", ".join(filter(None, names)) or (gettext("Erased") if chain.erased_at else "")

    @admin.display(description="state", ordering="state")
    def last_state(self, chain: Chain) -> str:
        return chain.state.replace("_", " ").capitalize()

    @admin.display(description="references")
    def reference(self, chain: Chain) -> str:
        return ", ".join(chain.references.splitlines())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Chain]:
        chains: QuerySet[Chain] = super().get_queryset(request)
        return chains.prefetch_related("companions")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Chain], search_term: str
    ) -> tuple[QuerySet[Chain], bool]:
        for term in smart_split(search_term):
            queryset = queryset.filter(self._matching(term.strip("\"'")))
        return queryset, False

    def _matching(self, term: str) -> Q:
        """Matches any traveler of the party by their recorded name, or current name or address."""
        people = User.objects.annotate(
            full_name=Concat("first_name", Value(" "), "last_name")
        ).filter(
            Q(full_name__icontains=term)
            | Q(email__icontains=term)
            | Q(contact_email__icontains=term)
        )
        companions = Companion.objects.filter(Q(name__icontains=term) | Q(person__in=people))
        matching = Q(traveler_id__in=people) | Q(name__in=companions.values("chain"))
        for field in self.search_fields:
            matching |= Q(**{f"{field}__icontains": term})
        with suppress(ValueError):
            matching |= Q(opened_at__date=date.fromisoformat(term))
        return matching

    def get_urls(self) -> list[URLPattern]:
        return [
            path("download/", self._page(self.download_range), name="audit_download_range"),
            path("<str:name>/timeline/", self._page(self.timeline), name="audit_timeline"),
            path("<str:name>/download/", self._page(self.download), name="audit_download"),
            *super().get_urls(),
        ]

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponseBase:
        return self._page(self.timeline)(request, name=unquote(object_id))

    def timeline(self, request: HttpRequest, officer: User, name: str) -> HttpResponse:
        chain = _find(name)
        timeline = open_timeline(chain, by=officer)
        page = Paginator(timeline.events, EVENTS_PER_PAGE).get_page(request.GET.get("page"))
        context = {"original": chain, "timeline": timeline, "page": page, "rows": rows_for(page)}
        return self._render(request, "timeline", title=str(chain), **context)

    def download(self, request: HttpRequest, officer: User, name: str) -> HttpResponse:
        export = export_chain(_find(name).name, by=officer)
        indent = 2 if len(json.dumps(export)) <= LONGEST_INDENTED else None
        return JsonResponse(
            export,
            json_dumps_params={"indent": indent, "ensure_ascii": False},
            headers=_attachment(f"{name.replace(':', '-')}.json"),
        )

    def download_range(self, request: HttpRequest, officer: User) -> HttpResponseBase:
        form = RangeForm(request.GET or None)
        if form.is_valid():
            first, last = form.cleaned_data["first_day"], form.cleaned_data["last_day"]
            try:
                return StreamingHttpResponse(
                    export_range(first, last, by=officer),
                    content_type="application/jsonl",
                    headers=_attachment(f"bookings-{first}-to-{last}.jsonl"),
                )
            except RangeError as error:
                form.add_error(None, str(error))
        return self._render(
            request, "download_range", title=gettext("Download a date range"), form=form
        )

    def _page(self, view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def for_officers(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if not self.has_view_permission(request):
                raise PermissionDenied
            try:
                return view(request, request.user, **kwargs)
            except AuditKeyError as error:
                title = gettext("Evidence cannot be signed")
                refusal = self._render(request, "unsigned", title=title, reason=str(error))
                refusal.status_code = HTTPStatus.SERVICE_UNAVAILABLE
                return refusal

        return self.admin_site.admin_view(require_GET(for_officers))  # type: ignore[no-any-return]

    def _render(self, request: HttpRequest, page: str, /, **context: Any) -> HttpResponse:
        context |= {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, f"admin/audit/chain/{page}.html", context)


def _find(name: str) -> Chain:
    # PostgreSQL rejects a query that contains a NUL.
    chain = Chain.objects.filter(name=name).first() if name.isprintable() else None
    if chain is None:
        raise Http404(gettext("Nothing is recorded under this name."))
    return chain


def _attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, filename) or ""}
