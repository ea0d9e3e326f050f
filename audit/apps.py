from typing import Any

from django.apps import AppConfig

from travelagent.startup import process_starting


class AuditConfig(AppConfig):
    name = "audit"
    verbose_name = "Compliance"

    def ready(self) -> None:
        from audit import startup
        from audit.log import record
        from travelagent.accounts.hooks import PEOPLE_CHAIN, audit_event

        def record_for_accounts(event: str, payload: dict[str, Any], actor: Any, **_: Any) -> None:
            record(PEOPLE_CHAIN, event, payload, actor=actor)

        audit_event.connect(record_for_accounts, weak=False)
        process_starting.connect(startup.check_key)
        process_starting.connect(startup.check_checkpoint_folder)
