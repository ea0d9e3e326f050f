"""The company card is saved on Stripe's page, by whoever may, and is then the one charged."""

import httpx
import pytest

from audit.models import Event
from bookings.checks import check_suppliers
from bookings.models import CompanyCard, Step
from tests.reporting.reading import signed_in
from travelagent.sandbox import LoopbackTransport

PAGE = "/admin/bookings/companycard/"


def save_at_stripe(world, client, card="pm_card_mastercard"):
    """Return the address that the hosted page sends the browser back to."""
    hosted_page = client.post(f"{PAGE}begin/")["Location"]
    with httpx.Client(transport=LoopbackTransport(world.sandbox)) as browser:
        assert "not Stripe" in browser.get(hosted_page).text
        return browser.post(hosted_page, data={"card": card}).headers["location"]


def test_a_saved_card_is_shown_and_audited_and_an_old_address_does_not_bring_it_back(small_world):
    manager = signed_in(small_world)
    first = save_at_stripe(small_world, manager)
    assert "Mastercard ending 4444, expires 12/2031" in manager.get(first, follow=True).text
    manager.get(save_at_stripe(small_world, manager, "pm_card_visa"))
    assert "saved earlier" in manager.get(first, follow=True).text
    assert CompanyCard.current().payment_method == "pm_card_visa"
    actors = [event.payload["actor"] for event in Event.objects.filter(type="card.saved")]
    assert actors == [small_world.people["travel_manager"].pk] * 2


def test_the_saved_card_is_the_one_that_a_trip_is_charged_to(small_world):
    manager = signed_in(small_world)
    manager.get(save_at_stripe(small_world, manager, "pm_card_chargeCustomerFail"))
    trip = small_world.ask()
    trip.choose()
    trip.confirm()
    assert [(step.write.card, step.code) for step in Step.objects.exclude(code="")] == [
        (CompanyCard.current(), "card_declined")
    ]


def test_only_the_person_who_began_can_finish(small_world):
    back = save_at_stripe(small_world, signed_in(small_world))
    other = small_world.people["compliance"]
    other.groups.add(*small_world.people["travel_manager"].groups.all())
    assert "no such card page" in signed_in(small_world, "compliance").get(back, follow=True).text
    assert CompanyCard.current() is None


def test_an_unfinished_or_made_up_session_saves_nothing(small_world):
    manager = signed_in(small_world)
    unfinished = manager.post(f"{PAGE}begin/")["Location"].rpartition("/")[2]
    back = f"{PAGE}return/"
    assert "No card was saved" in manager.get(back, {"session": unfinished}, follow=True).text
    for made_up in ("", "cs_test_none", "../customers", "cs_\x00", "cs_" + "a" * 300):
        assert "no such card page" in manager.get(back, {"session": made_up}, follow=True).text
    assert CompanyCard.current() is None


def test_a_failure_at_stripe_is_named_and_the_same_address_works_afterwards(small_world):
    manager = signed_in(small_world)
    small_world.arm("payment.create", "error")
    assert "failed (api_error)" in manager.post(f"{PAGE}begin/", follow=True).text
    back = save_at_stripe(small_world, manager)
    small_world.arm("payment.look_up", "rate_limit")
    assert "failed (rate_limit)" in manager.get(back, follow=True).text
    assert "New trips are charged" in manager.get(back, follow=True).text


def test_compliance_can_only_look_and_a_traveler_cannot_even_do_that(small_world):
    for role, expected in (("compliance", [200, 403, 403]), ("traveler", [302] * 3)):
        client = signed_in(small_world, role)
        replies = client.get(PAGE), client.post(f"{PAGE}begin/"), client.get(f"{PAGE}return/")
        assert [reply.status_code for reply in replies] == expected
        assert "begin/" not in replies[0].text
    assert signed_in(small_world).get(f"{PAGE}begin/").status_code == 405
    assert small_world.sandbox.ledger()["calls"] == []


@pytest.mark.parametrize(("customer", "method", "errors"), [("", "", 0), ("cus_1", "", 1)])
def test_the_card_in_the_settings_is_optional_but_not_by_halves(settings, customer, method, errors):
    settings.STRIPE_CUSTOMER, settings.STRIPE_PAYMENT_METHOD = customer, method
    assert len(check_suppliers()) == errors
