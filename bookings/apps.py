from django.apps import AppConfig
from django.core import checks

from bookings.checks import check_keys, check_rate_limits, check_suppliers


class BookingsConfig(AppConfig):
    name = "bookings"

    def ready(self) -> None:
        checks.register(check_rate_limits)
        checks.register(check_suppliers, "suppliers")
        checks.register(check_keys, deploy=True)
