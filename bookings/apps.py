from django.apps import AppConfig
from django.core import checks

from bookings.checks import check_keys, check_modes, check_rate_limits, check_suppliers
from travelagent.production import check_production


class BookingsConfig(AppConfig):
    name = "bookings"

    def ready(self) -> None:
        from bookings.api.throttling import check_limits

        checks.register(check_limits)
        checks.register(check_production, deploy=True)
        checks.register(check_rate_limits)
        checks.register(check_suppliers, "suppliers")
        checks.register(check_modes, "suppliers")
        checks.register(check_keys, deploy=True)
