from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate


class AccountsConfig(AppConfig):
    name = "travelagent.accounts"
    verbose_name = "People"

    def ready(self) -> None:
        from allauth.mfa.signals import authenticator_removed, authenticator_reset

        from travelagent.accounts.checks import check_sign_in
        from travelagent.accounts.mfa import revoke_tokens_on_change
        from travelagent.accounts.roles import grant_permissions

        checks.register(check_sign_in, checks.Tags.security)
        # Each app's permissions are created by its own signal, so listen to all of them.
        post_migrate.connect(grant_permissions)
        authenticator_removed.connect(revoke_tokens_on_change)
        authenticator_reset.connect(revoke_tokens_on_change)
