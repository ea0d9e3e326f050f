"""Only the parts of allauth that are used.

There is no sign-up, and no page on which people change their own address: single sign-on and the
import both know a person by it.
"""

from allauth.account import views as account
from django.urls import include, path, re_path

from travelagent.accounts import mfa, sso, views
from travelagent.accounts.recent_sign_in import recent_sign_in_required
from travelagent.accounts.sign_in import passwords_only

_PASSWORD_PAGES = [
    ("reauthenticate/", account.reauthenticate, "account_reauthenticate"),
    ("password/change/", account.password_change, "account_change_password"),
    # Setting a first password needs no old one, and it would then pass reauthentication.
    ("password/set/", recent_sign_in_required(account.password_set), "account_set_password"),
    ("password/reset/", account.password_reset, "account_reset_password"),
    ("password/reset/done/", account.password_reset_done, "account_reset_password_done"),
    (
        "password/reset/key/done/",
        account.password_reset_from_key_done,
        "account_reset_password_from_key_done",
    ),
]

urlpatterns = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    *(path(route, passwords_only(view), name=name) for route, view, name in _PASSWORD_PAGES),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        passwords_only(account.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    path("sso/", sso.start, name="sso_start"),
    path("sso/again/", sso.confirm_again, name="sso_again"),
    path("sso/callback/", sso.callback, name="sso_callback"),
    path("2fa/totp/activate/", mfa.ActivateView.as_view(), name="mfa_activate_totp"),
    path("2fa/", include("allauth.mfa.urls")),
    path("invitation/<slug:key>/", views.invitation, name="invitation"),
    path("tokens/", views.tokens, name="api_tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_api_token"),
]
