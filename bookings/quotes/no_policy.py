"""Until a travel policy is published, nothing is searched for or bought."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError
from bookings.messaging import outbox
from bookings.messaging.replies import say, write
from bookings.models import Booking
from bookings.shopping.summarize import AGAIN
from policy.selectors import is_published
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role
from travelagent.locales import as_company

TOPIC = "no_policy"


def require_published() -> None:
    if not is_published():
        message = _("Nothing can be booked until a travel manager publishes a travel policy.")
        raise ConflictError("no_policy", message)


def tell_traveler_and_managers(booking: Booking) -> None:
    if not booking.messages.filter(topic=TOPIC).exists():
        _email_managers()
    say(booking, TOPIC, buttons=[AGAIN])


@as_company()
def _email_managers() -> None:
    managers = User.objects.with_role(Role.TRAVEL_MANAGER).values_list("email", flat=True)
    for address in sorted({settings.TRAVEL_DESK_EMAIL, *managers} - {""}):
        outbox.queue(
            None,
            to=address,
            subject=_("Publish a travel policy, so that trips can be booked"),
            body=write("email/no_policy.txt"),
            link=reverse("admin:policy_rule_changelist"),
            link_label=_("Open the travel policy"),
        )
