"""The page from which the travel desk e-mails those whom "Who is where" shows."""

from http import HTTPStatus

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from bookings.admin.dashboard import MAX_REFRESHED
from bookings.core.errors import BookingError
from bookings.engine.access import DESK_PERMISSION
from bookings.reporting import facts, whereabouts
from bookings.reporting.period import PeriodForm
from bookings.services import duty_of_care
from travelagent.accounts.authentication import actor


class MailingForm(forms.Form):
    subject = forms.CharField(label=_("Subject"), max_length=150)
    text = forms.CharField(label=_("Message"), max_length=2000, widget=forms.Textarea({"rows": 7}))


@require_http_methods(["GET", "POST"])
@permission_required(DESK_PERMISSION, raise_exception=True)
def email_those_shown(request: HttpRequest) -> HttpResponse:
    asked = PeriodForm(request.GET)
    if not asked.is_valid():
        return HttpResponseBadRequest(asked.complaint, content_type="text/plain; charset=utf-8")
    facts.refresh_stale(MAX_REFRESHED)
    period, form = asked.period, MailingForm(request.POST if request.method == "POST" else None)
    dashboard = f"{reverse('admin:index')}?{period.query}#whereabouts"
    if form.is_valid():
        try:
            count = duty_of_care.email_those_away(
                period, by=actor(request), shown=request.POST.get("shown", ""), **form.cleaned_data
            )
        except BookingError as error:
            form.add_error(None, str(error))
        else:
            news = ngettext("%d e-mail is on its way.", "%d e-mails are on their way.", count)
            messages.success(request, news % count)
            return redirect(dashboard)
    people = whereabouts.people_away(period)
    context = admin.site.each_context(request) | {
        "title": gettext("E-mail those who are away"),
        "form": form,
        "people": people,
        "shown": duty_of_care.fingerprint(people),
        "where": whereabouts.describe(period),
        "stale": facts.count_stale(),
        "dashboard": dashboard,
        "max_people": duty_of_care.MAX_RECIPIENTS,
        "max_mailings": duty_of_care.MAX_MAILINGS_AN_HOUR,
    }
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "admin/dashboard/email.html", context, status=status)
