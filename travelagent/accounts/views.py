"""Accepting an invitation, and one's own API tokens."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from allauth.account.forms import SetPasswordForm
from allauth.account.utils import perform_login
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods, require_POST

from travelagent.accounts import api_tokens, invitations, mfa
from travelagent.accounts.authentication import actor
from travelagent.accounts.errors import AccountError
from travelagent.accounts.forms import TokenForm
from travelagent.accounts.recent_sign_in import ask_unless_recent


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@rate_limit(action="invitation")  # type: ignore[untyped-decorator]
def invitation(request: HttpRequest, key: str) -> Any:
    """Opening the link does not use it up, since mail scanners open links too."""
    found = invitations.find(key)
    if found is None:
        return _dead_link(request)
    is_choosing = request.method == "POST" and settings.PASSWORD_SIGN_IN
    form = SetPasswordForm(data=request.POST if is_choosing else None, user=found.person)
    if not form.is_valid():
        context = {"form": form, "person": found.person, "next": reverse("bookings:profile")}
        return render(request, "account/invitation.html", context)
    if not invitations.accept(found, password=form.cleaned_data["password1"]):
        return _dead_link(request)
    auth.logout(request)
    return perform_login(request, found.person, redirect_url=reverse("bookings:profile"))


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_variables()
def tokens(request: HttpRequest) -> HttpResponse:
    """Lists and creates tokens. A new secret is in this response only, never in the session."""
    user, secret = actor(request), ""
    form = TokenForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        typed = urlencode({name: form.data.get(name, "") for name in form.fields})
        if detour := ask_unless_recent(request, then=f"{request.path}?{typed}#new-title"):
            return detour
        is_verified = mfa.has_shown_second_factor(request, user)
        try:
            secret = api_tokens.create(
                user, by=user, may_grant_staff_powers=is_verified, **form.cleaned_data
            )
        except AccountError as error:
            form.add_error(None, str(error))
        else:
            form = TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.api_tokens.all(),
        "limit": api_tokens.MAX_TOKENS,
    }
    with timezone.override(user.zone):
        return render(request, "account/api_tokens.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    user = actor(request)
    token = get_object_or_404(user.api_tokens.all(), pk=token_id)
    api_tokens.revoke([token], by=user)
    messages.success(request, _("“%(name)s” is revoked.") % {"name": token})
    return redirect("api_tokens")


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "account/invitation_dead.html", status=HTTPStatus.NOT_FOUND)
