"""The company card's page, and the redirects to and from Stripe."""

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from bookings.core.errors import BookingError
from bookings.models import CompanyCard
from bookings.services import company_card
from travelagent.accounts.authentication import actor
from travelagent.read_only_admin import ReadOnlyAdmin
from travelagent.suppliers.stripe.checkout import SESSION_PLACEHOLDER

PAGE = "admin:bookings_companycard_changelist"


@admin.register(CompanyCard)
class CompanyCardAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        routes = (
            ("", "changelist", "view", require_GET(self.show)),
            ("begin/", "begin", "add", require_POST(self.begin)),
            ("return/", "return", "add", require_GET(self.finish)),
        )
        return [
            path(
                route,
                self.admin_site.admin_view(
                    permission_required(f"bookings.{verb}_companycard", raise_exception=True)(view)
                ),
                name=f"bookings_companycard_{name}",
            )
            for route, name, verb, view in routes
        ]

    def show(self, request: HttpRequest) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": _("Company card"),
            "opts": self.opts,
            "current": CompanyCard.objects.select_related("saved_by").last(),
            "charging": settings.CHARGE_CARD,
            "configured": bool(settings.STRIPE_PAYMENT_METHOD),
            "simulated": bool(settings.SANDBOX_URL),
        }
        return TemplateResponse(request, "admin/bookings/companycard/page.html", context)

    def begin(self, request: HttpRequest) -> HttpResponse:
        back = request.build_absolute_uri(reverse("admin:bookings_companycard_return"))
        try:
            hosted_page = company_card.begin_saving(
                by=actor(request),
                success_url=f"{back}?session={SESSION_PLACEHOLDER}",
                cancel_url=request.build_absolute_uri(reverse(PAGE)),
            )
        except BookingError as error:
            self.message_user(request, str(error), messages.ERROR)
            return redirect(PAGE)
        return HttpResponseRedirect(hosted_page, status=303)

    def finish(self, request: HttpRequest) -> HttpResponse:
        try:
            saved = company_card.finish_saving(request.GET.get("session", ""), by=actor(request))
        except BookingError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            news = _("New trips are charged to %(card)s.") % {"card": saved}
            self.message_user(request, news, messages.SUCCESS)
        return redirect(PAGE)
