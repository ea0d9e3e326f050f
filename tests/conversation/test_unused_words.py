"""Words that nothing was made of are shown, can be passed on, and stay private."""

import json

import pytest

from bookings.models import Case, Notice, Step
from bookings.privacy.erasure import request_erasure
from bookings.privacy.own_data import export_own_data
from bookings.services import desk
from tests.conversation.talk import reply
from tests.privacy.dump import tables_holding, verify_every_chain
from tests.web.pages import BOTH, Visitor, url_of
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, RETURN_TRIP

COT, DIALYSIS = "a cot in the room", "dialysis on Wednesdays"
WITH_COT = f"{RETURN_TRIP}, and {COT}"


@pytest.fixture
def world(small_world):
    return small_world


def page_of(trip, role="traveler"):
    visitor = Visitor(trip.world.people[role])
    visitor.open(url_of(trip))
    return visitor


def held_by_the_hotel(world):
    return json.dumps([booked.guests for booked in world.sandbox._hotels.reservations.scan()])


def test_they_are_said_once_and_stand_on_the_quote_until_dismissed(world):
    trip = world.ask(WITH_COT)
    assert reply(trip).count(f"Not used: “{COT}”.") == 1
    assert COT not in reply(trip.say("nonstop only"))
    assert trip.choose()["unused"] == [COT]
    traveler = page_of(trip)
    [listed] = traveler.page.all(class_="unused")
    assert f"Not used: “{COT}”" in listed.text
    assert any(outer.attrs.get("id") == "stage" for outer in listed.ancestors)

    digest = trip["quote"]["digest"]
    assert not traveler.press("Dismiss").all(class_="unused")
    assert (trip["unused"], trip["quote"]["digest"]) == ([], digest)
    again = trip.post("dismissal", {"words": COT})
    assert (again.status_code, again.data["code"]) == (409, "not_unused")


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ("offered", DIALYSIS),
        ("booked", DIALYSIS),
        ("quoted", f"come back on 2 February, {DIALYSIS}"),
    ],
)
def test_they_are_kept_when_the_message_changes_nothing(world, stage, message):
    trip = getattr(world, stage)()
    state, request = trip["state"], trip["request"]
    assert f"Not used: “{DIALYSIS}”." in reply(trip.say(message))
    assert (trip["unused"], trip["state"], trip["request"]) == ([DIALYSIS], state, request)


def test_the_form_keeps_them(world):
    trip = world.ask(WITH_COT)
    traveler = Visitor(world.people["traveler"])
    traveler.open(f"{url_of(trip)}edit/")
    traveler.press("Search", return_date="2027-02-13")
    assert (trip["request"]["return_date"], trip["unused"]) == ("2027-02-13", [COT])


@pytest.mark.long
@pytest.mark.parametrize("supplier", ["liteapi", "sabre_hotels"])
def test_one_tap_sends_them_to_the_hotel_with_its_booking(world, settings, supplier):
    settings.HOTEL_SUPPLIERS = [supplier]
    trip = world.ask(WITH_COT).choose()
    traveler = page_of(trip)
    assert (
        f"Goes to the hotel once it is booked: “{COT}”" in traveler.press("Pass to the hotel").text
    )
    assert "It is a request, and no promise." in trip.last_words
    assert (trip["unused"], trip["remarks"]) == ([], [{"words": COT, "to": "hotel"}])

    assert (trip.confirm()["state"], trip["open_cases"]) == ("confirmed", 0)
    assert COT in held_by_the_hotel(world)
    assert [step.operation for step in Step.objects.all() if step.write.remark] == ["hotel.book"]
    assert f"Sent to the hotel: “{COT}”" in traveler.open(url_of(trip)).text
    assert trip.post("dismissal", {"words": COT}).status_code == 409


def test_a_request_that_was_withdrawn_is_not_sent(world):
    trip = world.ask(WITH_COT).do("remarks", {"words": COT, "to": "hotel"})
    page_of(trip).press("Withdraw")
    assert trip.choose().confirm()["state"] == "confirmed"
    assert COT not in held_by_the_hotel(world)


def test_a_request_for_a_hotel_that_is_not_booked_goes_to_the_desk(world):
    trip = world.ask(WITH_COT).do("remarks", {"words": COT, "to": "hotel"})
    trip.select(trip.option("flight", holdable=True)).confirm()
    assert (trip["state"], trip["remarks"]) == ("confirmed", [{"words": COT, "to": "desk"}])
    assert COT in Case.objects.get().summary
    assert f"Nothing on this quote can carry “{COT}”" in reply(trip)


def test_what_no_supplier_can_take_goes_to_the_desk_which_answers(world):
    trip = world.booked().say(COT).say(DIALYSIS)
    assert trip.post("remarks", {"words": COT, "to": "hotel"}).data["code"] == "cannot_pass_on"
    assert "Pass to the hotel" not in page_of(trip).page.text
    page_of(trip).press("Pass to the travel desk")
    trip.do("remarks", {"words": DIALYSIS})
    case = Case.objects.get()
    assert all(words in case.summary for words in (COT, DIALYSIS))
    assert f"no promise. {case.assignee} at the travel desk has been asked" in trip.last_words
    assert COT in Notice.objects.filter(recipient="desk@example.com").last().text

    desk.act(case.pk, desk.Action.ACCEPT, by=case.assignee, text="A clinic is arranged.")
    world.run()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert "A clinic is arranged." in trip.last_words
    assert "clinic" not in page_of(trip, "approver").page.text


@pytest.mark.long
def test_an_approver_is_shown_them_nowhere(world):
    trip = world.ask(f"{NEEDS_APPROVAL}, {DIALYSIS}", wait=False)
    approver = world.client("approver")
    assert "dialysis" not in approver.get("/api/v1/bookings/").content.decode()
    world.run()
    trip.do("remarks", {"words": DIALYSIS}).say(DIALYSIS).say(COT).say("Can I take my insulin?")
    trip.select(trip.option("flight", policy="needs_approval"), reason="A customer").confirm()

    visitor, mailbox = Visitor(world.people["approver"]), world.people["approver"].email
    seen = [approver.get("/api/v1/bookings/").content.decode()]
    seen += [notice.html for notice in Notice.objects.filter(recipient=mailbox)]
    for path in (url_of(trip), f"{url_of(trip)}approval/", "/approvals/"):
        seen.append(visitor.open(path).response.content.decode())
    assert len(seen) == 5
    assert [word for word in ("dialysis", COT, "insulin") if word in " ".join(seen)] == []
    assert trip.post("dismissal", {"words": COT}, role="approver").status_code == 403


@pytest.mark.long
def test_a_companion_is_shown_them_nowhere_and_they_go_with_any_of_the_party(world):
    trip = world.ask(f"{FLIGHT_ONLY}, {DIALYSIS}", **BOTH).say(COT)
    trip.do("dismissal", {"words": COT}).do("remarks", {"words": DIALYSIS})
    case = Case.objects.get()
    desk.act(case.pk, desk.Action.ACCEPT, by=case.assignee, text="Done.")
    world.run()
    colleague = world.people["colleague"]
    seen = [
        world.client("colleague").get(f"/api/v1/bookings/{trip.id}/").content.decode(),
        page_of(trip, "colleague").page.response.content.decode(),
        str(export_own_data(colleague)),
    ]
    assert [word for word in ("dialysis", COT) if word in " ".join(seen)] == []
    assert DIALYSIS in page_of(trip, "arranger").page.text

    assert request_erasure(colleague, by=None).completed_at
    assert tables_holding("dialysis", COT) == {}
    verify_every_chain(world)


@pytest.mark.long
@pytest.mark.parametrize("who", [{}, BOTH], ids=["alone", "in a party"])
def test_all_typed_words_are_erased_with_the_traveler(world, who):
    trip = world.ask(WITH_COT, **who)
    visitor = Visitor(world.people[trip.role])
    visitor.open(f"{url_of(trip)}edit/")
    visitor.press("Search", near="Shalom Synagogue", cost_code="Zanzibar-7", title="chemotherapy")
    world.run()
    if not who:
        trip.do("remarks", {"words": COT, "to": "hotel"})
    trip.choose().confirm().cancel()
    assert COT in str(export_own_data(world.people["traveler"])) or who

    assert request_erasure(world.people["traveler"], by=None).completed_at
    assert tables_holding(COT, "Shalom", "Zanzibar", "chemotherapy") == {}
    verify_every_chain(world)


def test_a_message_that_cannot_be_read_says_so_and_opens_the_form(world):
    trip = world.ask("来週の火曜日に大阪へ行きたいです")
    assert "I could not read that message." in trip.last_words
    assert trip.last_words.endswith(f"{url_of(trip)}edit/")
    page_of(trip).press(
        "Search", kind="flight", origin="ORD", destination="SFO", depart_date="2027-02-09"
    )
    world.run()
    assert not page_of(trip).page.all("form", class_="plan")
    assert trip["state"] == "offered"


def test_house_rules_and_cuisines_are_said_once_and_kept_from_an_approver(world):
    trip = world.ask(f"{RETURN_TRIP}. The room must allow pets, and I like Indian food")
    assert [reply(trip).casefold().count(word) for word in ("pets", "indian")] == [1, 1]
    seen = world.client("approver").get(f"/api/v1/bookings/{trip.id}/").content.decode().casefold()
    assert ("pets" in seen, "indian" in seen) == (False, False)
