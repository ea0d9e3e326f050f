"""Who gets into the admin: anyone with staff powers, whether or not the Staff box is ticked."""

from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from travelagent.accounts.models import User


def admits(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.has_staff_powers


def login(request: HttpRequest, extra_context: Any = None) -> HttpResponse:
    """Redirects to the sign-in page that travelers use, so that staff share its rate limit."""
    if not request.user.is_authenticated:
        return redirect_to_login(get_next_redirect_url(request) or reverse("admin:index"))
    if not admits(request):
        raise PermissionDenied
    return HttpResponseRedirect(reverse("admin:index"))
