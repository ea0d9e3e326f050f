from django.apps import AppConfig
from django.core import checks

from bookings.checks import check_keys, check_map, check_modes, check_rate_limits, check_suppliers
from travelagent.production import check_production


class BookingsConfig(AppConfig):
    name = "bookings"

    def ready(self) -> None:
        from bookings.api.throttling import check_limits
        from bookings.approvals import allowance
        from bookings.messaging import invitation_mail, outbox
        from bookings.saga import endings
        from bookings.services import leavers
        from bookings.shopping.policy_preview import past_searches
        from policy.signals import list_past_searches
        from travelagent.accounts import hooks

        hooks.mail_requested.connect(lambda mail, **_: outbox.queue(None, **mail), weak=False)
        hooks.invitations_withdrawn.connect(invitation_mail.withdraw)
        hooks.list_undelivered_invitations.connect(invitation_mail.undelivered)
        hooks.list_loose_ends.connect(leavers.loose_ends)
        hooks.people_deactivated.connect(leavers.pass_on_approvals)
        endings.change_made.connect(allowance.tell_approvers)
        list_past_searches.connect(past_searches)

        checks.register(check_limits)
        checks.register(check_production, deploy=True)
        checks.register(check_map)
        checks.register(check_rate_limits)
        checks.register(check_suppliers, "suppliers")
        checks.register(check_modes, "suppliers")
        checks.register(check_keys, deploy=True)
