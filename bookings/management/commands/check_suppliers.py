from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from bookings.providers import gateway, registry
from travelagent.suppliers.outcomes import Done


class Command(BaseCommand):
    help = "Tries each supplier's credentials. Nothing is searched for, reserved or bought."
    requires_system_checks = ["suppliers"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("suppliers", nargs="*", help="By default, those that are switched on.")

    def handle(self, *args: Any, suppliers: list[str], **options: Any) -> None:
        names = suppliers or registry.in_use()
        if unknown := [name for name in names if name not in registry.SUPPLIERS]:
            known = ", ".join(registry.SUPPLIERS)
            raise CommandError(f"There is no supplier called {unknown[0]!r}. There are: {known}.")
        if settings.SANDBOX_URL:
            self.stdout.write("SANDBOX_URL is set, so this tries the sandbox and not your keys.")
        failed = []
        for name in names:
            if problem := _problem(name):
                failed.append(name)
            self.stdout.write(f"{name}: {problem or _abilities(name)}")
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")


def _problem(name: str) -> str | None:
    if not settings.SANDBOX_URL and (missing := registry.SUPPLIERS[name].missing_settings):
        return f"not set up. Set {', '.join(missing)}."
    outcome = gateway.call(name, lambda adapter: adapter.check_access(), urgent=True)
    return None if isinstance(outcome, Done) else f"failed ({outcome.code}). {outcome.detail}"


def _abilities(name: str) -> str:
    can = gateway.supplier(name).capabilities
    abilities = [action for action in ("hold", "cancel", "void", "refund") if getattr(can, action)]
    lost = "is found again" if can.find_lost else "opens a Case"
    return f"credentials accepted. Can {', '.join(abilities)}. A lost reply to an order {lost}."
