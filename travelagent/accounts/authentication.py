"""`Authorization: Bearer TOKEN` for the API."""

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from travelagent.accounts.models import ApiToken, User


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = ApiToken.objects.owner_of(key)
        if user is None:
            raise AuthenticationFailed("This token is unknown, or its owner is deactivated.")
        return user, None
