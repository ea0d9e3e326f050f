import json
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from audit.models import Event
from policy import publishing
from policy.drafting import save_rule
from policy.engine import Policy
from policy.engine.changes import fingerprint
from policy.engine.rules import StarsRule
from policy.models import ExchangeRate, FareFamily, PublishedVersionError, Settings, Version
from policy.sample import load_sample_policy
from policy.selectors import draft_policy, policy_for_today
from travelagent.accounts.models import User

pytestmark = pytest.mark.django_db


@pytest.fixture
def manager():
    return User.objects.create_user("travel.manager@example.com")


def test_before_any_publication_there_are_no_rules():
    save_rule(StarsRule(most=4))

    assert policy_for_today() == Policy(version=0)


def test_the_sample_policy_loads_once():
    load_sample_policy()
    load_sample_policy()

    assert (policy_for_today().version, len(draft_policy().rules)) == (1, 6)


def test_a_publication_applies_at_once_and_is_recorded_whole(manager):
    load_sample_policy()
    assert policy_for_today().version == 1
    save_rule(StarsRule(most=4))

    version = publishing.publish(by=manager, note="Four stars")

    payload = json.loads(Event.objects.filter(type="policy.published").latest("seq").content)
    assert Policy.model_validate(payload) == policy_for_today() == version.policy
    assert (payload["version"], payload["actor"], version.published_by) == (2, manager.pk, manager)


def test_nothing_is_published_when_it_cannot_be_recorded(monkeypatch):
    def refuse(**event):
        raise OSError

    monkeypatch.setattr(publishing, "record", refuse)
    save_rule(StarsRule(most=4))

    with pytest.raises(OSError):  # noqa: PT011
        publishing.publish(by=None)
    assert not Version.objects.exists()


def test_publishing_twice_makes_one_version():
    load_sample_policy()

    with pytest.raises(publishing.NothingToPublishError):
        publishing.publish(by=None)


def test_a_draft_that_changed_after_it_was_reviewed_is_not_published():
    save_rule(StarsRule(most=4))
    reviewed = fingerprint(draft_policy())
    save_rule(StarsRule(fewest=2))

    with pytest.raises(publishing.DraftChangedError):
        publishing.publish(by=None, reviewed=reviewed)


def test_a_published_version_cannot_be_changed():
    load_sample_policy()
    version = Version.objects.get()

    for change in (version.save, version.delete):
        with pytest.raises(PublishedVersionError):
            change()
    with pytest.raises(IntegrityError), transaction.atomic():
        Version.objects.update(content={})


def test_restoring_publishes_the_old_policy_under_a_new_number(manager):
    load_sample_policy()
    first = Version.objects.get()
    save_rule(StarsRule(most=4))
    FareFamily.objects.create(name="Optima")
    Settings.objects.update(deadline_hours=2, fallback_approver=manager)
    assert publishing.publish(by=manager).policy.approvals.fallback_approver == manager.pk

    restored = publishing.restore(first, by=manager)

    assert (restored.number, restored.restores) == (3, 1)
    assert policy_for_today() == first.policy.replace(version=3)
    assert draft_policy() == first.policy.replace(version=0)
    assert Event.objects.filter(type="policy.published").count() == 3


def test_the_rate_in_force_is_each_pairs_latest_up_to_today():
    today = timezone.localdate()
    for days, rate in [(-2, "1.1"), (-1, "1.2"), (1, "1.3")]:
        ExchangeRate.objects.create(base="EUR", quote="USD", rate=rate, day=today + timedelta(days))

    assert [str(rate.rate) for rate in policy_for_today().rates] == ["1.2"]


def test_reading_the_policy_again_takes_two_queries(django_assert_num_queries):
    load_sample_policy()
    policy_for_today()

    with django_assert_num_queries(2):
        policy_for_today()
