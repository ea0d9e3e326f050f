from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AccountsConfig(AppConfig):
    name = "travelagent.accounts"
    verbose_name = "People"

    def ready(self) -> None:
        from travelagent.accounts.roles import grant_permissions

        # Each app's permissions are created by its own signal, so listen to all of them.
        post_migrate.connect(grant_permissions)
