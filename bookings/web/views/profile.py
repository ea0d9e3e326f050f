"""Travel profiles: one's own, those of the people one books for, and who may book for whom."""

from copy import copy
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bookings.core.errors import BookingError
from bookings.privacy.own_data import export_own_data
from bookings.services import profiles
from bookings.web.forms.documents import DocumentsForm
from bookings.web.forms.profile import ArrangerForm, GuestForm, ProfileForm
from bookings.web.http import PageRequest, next_url
from bookings.web.presenters.profile import present_name
from travelagent.accounts import guests
from travelagent.accounts.encryption import DocumentKeyError
from travelagent.accounts.models import User


@sensitive_variables()
@sensitive_post_parameters()
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def edit(request: PageRequest, pk: int | None = None) -> HttpResponse:
    people = request.user.people_to_book_for()
    return _edit(request, get_object_or_404(people, pk=request.user.pk if pk is None else pk))


@sensitive_variables()
@sensitive_post_parameters()
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def add_guest(request: PageRequest) -> HttpResponse:
    return _edit(request, guests.new_guest(request.user))


@login_required
@require_POST
def remove_guest(request: PageRequest, pk: int) -> HttpResponse:
    guest = get_object_or_404(request.user.guests, pk=pk)
    try:
        profiles.remove_guest(guest, by=request.user)
    except BookingError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("%(name)s is no longer your guest.") % {"name": guest})
    return redirect("bookings:profile")


@sensitive_variables()
@login_required
@require_POST
def name_arranger(request: PageRequest) -> HttpResponse:
    user, form = request.user, ArrangerForm(request.POST)
    if form.is_valid():
        try:
            arranger = profiles.name_arranger(user, form.cleaned_data["email"])
        except BookingError as error:
            form.add_error("email", str(error))
        else:
            messages.success(request, _("%(name)s can now book for you.") % {"name": arranger})
            return redirect("bookings:profile")
    form.fields["email"].widget.attrs["autofocus"] = True
    return _show(request, user, *_forms(request, user, None), arranger_form=form)


@login_required
@require_POST
def remove_arranger(request: PageRequest, pk: int) -> HttpResponse:
    arranger = get_object_or_404(request.user.arrangers, pk=pk)
    profiles.remove_arranger(request.user, arranger)
    messages.success(request, _("%(name)s can no longer book for you.") % {"name": arranger})
    return redirect("bookings:profile")


@login_required
@require_GET
@never_cache
def download(request: PageRequest) -> HttpResponse:
    return JsonResponse(
        export_own_data(request.user),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": 'attachment; filename="my-travel-data.json"'},
    )


def _forms(request: PageRequest, person: User, data: Any) -> tuple[ProfileForm, DocumentsForm]:
    form_class = GuestForm if person.host_id else ProfileForm
    # A copy, because validating writes to the instance even when the form is then refused.
    form = form_class(data, instance=copy(person), is_own=person == request.user)
    return form, DocumentsForm(data, person=person)


def _edit(request: PageRequest, person: User) -> HttpResponse:
    if request.method != "POST":
        return _show(request, person, *_forms(request, person, None))
    with transaction.atomic():
        if person.pk:
            # The forms compare the POST with the row, so nobody else may write it in between.
            person = get_object_or_404(User.objects.select_for_update(no_key=True), pk=person.pk)
        form, documents = _forms(request, person, request.POST)
        if all([documents.is_valid(), form.is_valid()]):
            try:
                _save(person, form.instance, documents, by=request.user)
            except (BookingError, DocumentKeyError) as error:
                form.add_error(None, str(error))
    for notice in filter(None, (form.merge_notice, documents.merge_notice)):
        messages.info(request, notice)
    if not form.errors and not documents.errors:
        return _go_on(request, form)
    if form.has_conflict or documents.has_conflict:
        documents.keep_numbers()
    else:
        documents.ask_for_numbers_again()
    return _show(request, person, form, documents)


def _save(person: User, edited: User, documents: DocumentsForm, *, by: User) -> None:
    if "documents" in documents.cleaned_data:
        edited.documents = documents.cleaned_data["documents"]
    if person.pk:
        profiles.update_profile(person, edited, by=by)
    else:
        profiles.add_guest(edited, by=by)


def _go_on(request: PageRequest, form: ProfileForm) -> HttpResponse:
    person, heading = form.instance, next_url(request)
    name = person.ticket_name
    messages.success(request, _("The profile is saved. Tickets read %(name)s.") % {"name": name})
    if form.keeps_old_spelling:
        warning = _("The legal name changed, and its spelling on tickets did not. Check it.")
        messages.warning(request, warning)
    if heading:
        for warning in present_name(person).warnings:
            messages.warning(request, warning)
    return HttpResponseRedirect(heading or _url_of(request, person))


def _url_of(request: PageRequest, person: User) -> str:
    if person == request.user:
        return reverse("bookings:profile")
    if person.pk:
        return reverse("bookings:profile_of", args=[person.pk])
    return reverse("bookings:new_guest")


def _show(
    request: PageRequest,
    person: User,
    form: ProfileForm,
    documents: DocumentsForm,
    arranger_form: ArrangerForm | None = None,
) -> HttpResponse:
    is_refused = form.is_bound or arranger_form is not None
    context = {
        "person": person,
        "name": present_name(person),
        "form": form,
        "documents": documents,
        "action": _url_of(request, person),
        "next": next_url(request),
        "max_guests": guests.MAX_GUESTS,
    }
    template = "profile/other.html"
    if person == request.user:
        template = "trips/profile.html"
        by_name = ("first_name", "last_name", "pk")
        context |= {
            "arranger_form": arranger_form or ArrangerForm(),
            "max_arrangers": profiles.MAX_ARRANGERS,
            "arrangers": person.arrangers.order_by(*by_name),
            "arranges_for": person.arranges_for.filter(is_active=True).order_by(*by_name),
            "guests": person.guests.order_by(*by_name),
        }
    status = HTTPStatus.BAD_REQUEST if is_refused else HTTPStatus.OK
    return render(request, template, context, status=status)
