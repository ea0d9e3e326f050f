import pytest
from django.db import transaction

from audit.log import record
from audit.models import Event

pytestmark = pytest.mark.django_db


@pytest.mark.django_db(transaction=True)
def test_an_event_cannot_be_recorded_outside_a_transaction():
    with pytest.raises(transaction.TransactionManagementError):
        record("policy", "policy.published", {})


@pytest.mark.django_db(transaction=True)
def test_an_event_rolls_back_with_the_change_that_it_describes():
    with transaction.atomic():
        record("booking:1", "kept", {})
    with transaction.atomic():
        record("booking:1", "lost", {})
        transaction.set_rollback(True)
    with transaction.atomic():
        record("booking:1", "next", {})

    assert list(Event.objects.values_list("seq", "type")) == [(1, "kept"), (2, "next")]


def test_an_append_takes_three_queries(django_assert_num_queries):
    record("booking:1", "booking.opened", {})
    with django_assert_num_queries(3):
        record("booking:1", "state.changed", {"to": "searching"})
