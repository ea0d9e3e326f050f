"""The admin's banners about work that is not being done."""

from datetime import timedelta

from django import template
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.models import Notice
from bookings.operations import heartbeat, hold
from policy.selectors import is_published
from travelagent.supplier_modes import is_test_mode

register = template.Library()

USUAL_WAIT = timedelta(minutes=1)
"""An e-mail that is younger, and has not failed, is taken to be on its way."""


@register.simple_tag
def outage_banners() -> list[str]:
    banners = (_nothing_real(), _no_policy(), _stopped_timers(), _unsent_mail())
    return [banner for banner in banners if banner]


def _nothing_real() -> str:
    return _("Test mode. Nothing real is being booked.") if is_test_mode() else ""


def _no_policy() -> str:
    if is_published():
        return ""
    return _("Nothing can be booked until a travel manager publishes a travel policy.")


def _stopped_timers() -> str:
    if not heartbeat.has_stopped():
        return ""
    if hold.is_on():
        return _("All work is held back after a restore, until “travelagent reconcile” is run.")
    return _(
        "Timers are not running, so nothing is retried and no deadline is acted on. "
        "Check Celery beat, Redis and the saga worker."
    )


def _unsent_mail() -> str:
    is_late = Q(created_at__lt=timezone.now() - USUAL_WAIT) | ~Q(failure="")
    late = Notice.objects.unsent().filter(is_late)
    if not (count := late.count()):
        return ""
    banner = ngettext(
        "%(count)s e-mail has not been sent.", "%(count)s e-mails have not been sent.", count
    ) % {"count": count}
    if failure := late.exclude(failure="").values_list("failure", flat=True).first():
        advice = _("The newest to fail got %(failure)s. Check EMAIL_URL and the mail server.")
        return f"{banner} {advice % {'failure': failure}}"
    return f"{banner} {_('Check the conversation worker and the mail server.')}"
