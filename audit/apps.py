from django.apps import AppConfig

from travelagent.startup import process_starting


class AuditConfig(AppConfig):
    name = "audit"
    verbose_name = "Compliance"

    def ready(self) -> None:
        from audit import startup

        process_starting.connect(startup.check_key)
        process_starting.connect(startup.check_checkpoint_folder)
