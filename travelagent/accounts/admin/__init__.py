from allauth.account.admin import EmailAddress
from allauth.mfa.admin import Authenticator
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.admin import Group  # type: ignore[attr-defined]

from travelagent.accounts.admin import entrance
from travelagent.accounts.admin.people import UserAdmin
from travelagent.accounts.admin.tokens import ApiTokenAdmin

__all__ = ["ApiTokenAdmin", "UserAdmin"]

admin.site.has_permission = entrance.admits  # type: ignore[method-assign]
admin.site.login = entrance.login  # type: ignore[method-assign]

# Each model is imported from the module that registers it. Roles are set in roles.py, and single
# sign-on in the environment. The other pages would show secrets or open a second way to sign in.
admin.site.unregister([Group, EmailAddress, Authenticator, SocialAccount, SocialApp, SocialToken])
