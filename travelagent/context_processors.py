"""What every page knows about the deployment."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from travelagent.supplier_modes import is_test_mode


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "company_name": settings.COMPANY_NAME,
        "travel_desk_email": settings.TRAVEL_DESK_EMAIL,
        "travel_desk_phone": settings.TRAVEL_DESK_PHONE,
        "is_demo": settings.DEMO,
        "is_simulated": bool(settings.SANDBOX_URL),
        "is_test_mode": is_test_mode(),
    }
