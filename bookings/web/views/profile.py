"""A traveler's own details."""

from copy import copy
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from bookings.privacy.own_data import export_own_data
from bookings.web.forms.profile import ProfileForm
from bookings.web.http import PageRequest, next_url


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: PageRequest) -> HttpResponse:
    # A copy, because validating writes to the instance even when the form is then refused.
    data = request.POST if request.method == "POST" else None
    form = ProfileForm(data, instance=copy(request.user))
    if form.is_valid():
        form.save(commit=False).save(update_fields=list(form.fields))
        messages.success(request, "Your profile is saved.")
        return HttpResponseRedirect(next_url(request) or request.path)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "trips/profile.html", {"form": form}, status=status)


@login_required
@require_GET
@never_cache
def download(request: PageRequest) -> HttpResponse:
    return JsonResponse(
        export_own_data(request.user),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": 'attachment; filename="my-travel-data.json"'},
    )
