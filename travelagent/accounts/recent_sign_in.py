"""Requires a recent sign-in before a session creates a long-lived credential.

allauth's own decorator is unsuitable. It stores the interrupted POST in the session, which would
put a typed password there, and single sign-on empties the session.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.reauthentication import is_reauthentication_required
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _


def ask_unless_recent(request: HttpRequest, *, then: str) -> HttpResponse | None:
    """Redirects to reauthentication and on to `then`. None if the sign-in is recent."""
    if not is_reauthentication_required(request, app=""):
        return None
    methods = get_adapter(request).get_reauthentication_methods(request.user)
    if not methods:
        raise PermissionDenied(_("This needs a recent sign-in. Sign out, and sign in again."))
    return HttpResponseRedirect(f"{methods[0]['url']}?{urlencode({'next': then})}")


def recent_sign_in_required(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        detour = ask_unless_recent(request, then=request.get_full_path())
        return detour or view(request, *args, **kwargs)

    return guarded
