"""How django-allauth is adapted."""

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest


class ClosedSignupAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    """An account spends the company's money, so staff create each one."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False
