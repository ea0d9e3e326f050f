"""Turns the draft into a version, and a version back into the draft."""

from django.db import transaction
from django.utils.translation import gettext as _

from audit.log import record
from policy.engine import Policy
from policy.engine.changes import fingerprint
from policy.models import FareFamily, Rule, Settings, Version
from policy.selectors import draft_policy, published_policy
from travelagent.accounts.models import User


class PublishingError(Exception):
    """Its message is for the travel manager."""


class NothingToPublishError(PublishingError):
    pass


class DraftChangedError(PublishingError):
    pass


@transaction.atomic
def publish(*, by: User | None, note: str = "", reviewed: str | None = None) -> Version:
    """`reviewed` is the fingerprint of the draft that the publisher was shown."""
    lock_draft()
    draft = draft_policy()
    if reviewed is not None and reviewed != fingerprint(draft):
        raise DraftChangedError(
            _(
                "The draft changed while you were reading it, so nothing was published. "
                "This is how it stands now."
            )
        )
    return _publish(draft, by=by, note=note)


@transaction.atomic
def restore(version: Version, *, by: User | None) -> Version:
    """Publish an earlier version again under a new number. It replaces the draft too."""
    lock_draft()
    _replace_draft(version.policy)
    note = f"Restores version {version.number}"
    return _publish(draft_policy(), by=by, note=note, restores=version.number)


@transaction.atomic
def discard_draft() -> None:
    lock_draft()
    _replace_draft(published_policy())


def lock_draft() -> None:
    """Locks the draft until the transaction ends."""
    Settings.objects.select_for_update().get_or_create(pk=1)


def _publish(draft: Policy, *, by: User | None, note: str, restores: int | None = None) -> Version:
    current = published_policy()
    # A first version may have no rules: that is how a company says that it allows everything.
    if current.version and fingerprint(draft) == fingerprint(current):
        raise NothingToPublishError(_("Nothing differs from the published policy."))
    policy = draft.replace(version=current.version + 1)
    content = policy.to_json()
    version = Version.objects.create(
        number=policy.version, content=content, note=note, restores=restores, published_by=by
    )
    payload = {**content, "note": note, "restores": restores}
    record(chain="policy", type="policy.published", payload=payload, actor=by)
    return version


def _replace_draft(policy: Policy) -> None:
    Rule.objects.all().delete()
    Rule.objects.bulk_create(map(Rule.holding, policy.rules))
    FareFamily.objects.all().delete()
    FareFamily.objects.bulk_create(
        FareFamily(**family.to_json()) for family in policy.fare_families
    )
    fallback = User.objects.filter(pk=policy.approvals.fallback_approver or 0).first()
    allowance = policy.approvals.allowance
    approvals = policy.approvals.to_json() | {
        "fallback_approver": fallback,
        "allowance": None if allowance is None else allowance.amount,
    }
    Settings.objects.update(**approvals, rate_max_age_days=policy.rate_max_age_days)
