"""Identifies the person behind a request or an API bearer token."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from travelagent.accounts.models import ApiToken, User


def actor(request: HttpRequest) -> User:
    """The signed-in user. Only for views that require sign-in."""
    assert isinstance(request.user, User)
    return request.user


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = ApiToken.objects.use(key)
        if user is None:
            raise AuthenticationFailed(_("This token is unknown, expired or revoked."))
        return user, None
