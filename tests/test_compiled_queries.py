"""The statements that bypass the ORM's compiler read and write what the ORM would."""

import pytest

from travelagent import row_writes
from travelagent.accounts.models import TravelerGroup, User
from travelagent.compiled_queries import compiled_once

pytestmark = pytest.mark.django_db

AWKWARD = "O'Neil %s \\"


@pytest.fixture
def people():
    people = [User(email=f"{name}@example.com", last_name=name) for name in ("a", "b", "c")]
    row_writes.insert(people)
    return people


def names():
    return list(User.objects.order_by("email").values_list("last_name", flat=True))


def test_a_compiled_query_follows_its_arguments_and_the_rows_of_the_moment(people):
    @compiled_once
    def others(ids, name):
        return User.objects.filter(pk__in=ids).exclude(last_name=name).order_by("email")

    a, b, c = people
    assert others([a.pk, b.pk], "a") == [b]
    assert others([a.pk, c.pk], "b") == [a, c]
    assert others([a.pk, b.pk, c.pk], "c") == [a, b]
    User.objects.filter(pk=a.pk).update(last_name=AWKWARD)
    assert others([a.pk, c.pk], AWKWARD) == [c]


def test_an_update_changes_its_own_row_and_only_if_that_is_as_expected(people):
    assert not row_writes.update(people[1], {"last_name": "x"}, last_name="a")
    assert row_writes.update(people[0], {"last_name": AWKWARD}, last_name="a")
    assert names() == [AWKWARD, "b", "c"]


def test_rows_that_are_updated_together_each_keep_their_other_fields(people):
    a, b, _ = people
    with row_writes.combining():
        row_writes.update_soon({a: {"last_name": "x"}, b: {"manager": a.pk, "born_on": None}})
    assert names() == ["x", "b", "c"]
    assert list(User.objects.filter(manager=a)) == [b]


@pytest.mark.parametrize(("expected", "is_made"), [("b", True), ("someone else", False)])
def test_an_insert_depends_on_its_update_and_a_waiting_update_does_not(people, expected, is_made):
    group = TravelerGroup(name="Sales")
    with row_writes.combining():
        row_writes.update_soon({people[0]: {"last_name": "x"}})
        made = row_writes.update_and_insert(
            people[1], {"last_name": "y"}, [group], last_name=expected
        )
    assert (made, names()) == (is_made, ["x", "y" if is_made else "b", "c"])
    assert list(TravelerGroup.objects.all()) == ([group] if is_made else [])
