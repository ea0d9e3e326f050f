import pytest

from bookings import worker
from bookings.models import Consent, Message
from policy.engine import Outcome
from policy.engine.rules import BudgetRule, GroundRule, Product, QuestionRule, Subject
from tests.conversation.talk import add_rules
from tests.web.pages import Visitor, picks, url_of
from travelagent.domain.money import Money

OVER_BUDGET = BudgetRule(
    product=Product.BOTH, limit=Money.of(100, "USD"), action=Outcome.NEEDS_REASON
)


def steps(page):
    return page.texts("li", within=page.one(class_="steps"))


def test_a_trip_is_booked_without_javascript(world, traveler):
    trip = world.ask()
    understood = traveler.open(url_of(trip)).one(class_="understood").text
    assert "Tue 9 Feb 2027" in understood
    assert "Fri 12 Feb 2027" in understood

    quote = traveler.press("Review the quote", **picks(trip))
    assert str(trip.row.quote.total) in quote.one(class_="total").text
    assert quote.texts("li", within=quote.one(class_="terms")) == trip.row.quote.terms

    assert traveler.press("Confirm and book").all("meta", http_equiv="refresh")
    world.run()

    itinerary = traveler.open(url_of(trip)).one(id="stage").text
    flight, room = (part.record for part in trip.row.trip_parts())
    assert all(code in itinerary for code in (flight.reference, *flight.tickets, room.reference))
    assert world.statuses("payments") == ["captured"]


def test_flight_times_are_the_airports_own_whatever_the_servers_zone(world, traveler, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    trip = world.ask("Flight from JFK to LHR on 9 February")
    options = trip.row.shown_options()
    page = traveler.open(url_of(trip), kind="flight", rows=99)
    cards = [page.one(id=f"option-{option.pk}").ancestors[-3].text for option in options]

    for option, card in zip(options, cards, strict=True):
        first, last = option.offer.segments[0], option.offer.segments[-1]
        mark = "+1 day" if last.arrives_at.day == 10 else ""
        assert f"{first.departs_at:%H:%M} JFK" in card
        assert f"{last.arrives_at:%H:%M}{mark} LHR" in card
    assert any("+1" in card for card in cards)


def test_a_button_sends_its_label(world, traveler):
    trip = world.ask("Fly me to London on 9 February")
    assert traveler.open(url_of(trip)).texts(class_="chip")[0] == "Any London airport"

    traveler.press("Any London airport")
    world.run()

    assert "London (any airport)" in traveler.open(url_of(trip)).one(class_="understood").text


def test_words_stay_text_and_only_a_models_are_labelled_as_such(world, traveler):
    trip = world.ask("<img src=x> <b>hello</b>")
    trip.row.messages.create(speaker=Message.Speaker.AGENT, text="A summary.", generated=True)

    page = traveler.open(url_of(trip))

    assert "<img src=x> <b>hello</b>" in page.text
    assert page.texts(data_ai_generated="true") == ["Agent: A summary. AI-written"]


def test_a_refused_message_stays_in_its_box(world, traveler):
    traveler.open(url_of(world.ask()))

    page = traveler.press("Send", text="x" * 4001)

    assert "4,000 characters" in page.one(id="message-error").text
    assert page.one(id="message").text == "x" * 4001


def test_a_second_click_on_confirm_just_leads_to_the_trip(world, traveler):
    trip = world.ask().choose()
    quote = traveler.open(url_of(trip))
    traveler.press("Confirm and book")

    traveler.page = quote
    page = traveler.press("Confirm and book")
    world.run()

    assert (page.status, page.one(id="action-error").text) == (200, "")
    assert world.statuses("flights") == ["ticketed"]


def test_confirming_an_outdated_page_consents_to_nothing(world, traveler):
    trip = world.ask().choose()
    traveler.open(url_of(trip))
    trip.choose(prepaid=True)

    page = traveler.press("Confirm and book")

    assert page.status == 409
    assert "not this trip's latest quote" in page.one(id="action-error").text
    assert not Consent.objects.exists()


def test_another_trips_option_is_refused(world, traveler):
    trip, other = world.ask(), world.ask()
    traveler.open(url_of(trip))

    page = traveler.press("Review the quote", **picks(other))

    assert "not one of this trip's options" in page.one(id="action-error").text
    assert trip["state"] == "offered"


def test_an_incomplete_profile_is_one_link_away_and_leads_back(world, traveler):
    person = world.people["traveler"]
    person.phone = ""
    person.save()
    trip = world.ask()
    traveler.open(url_of(trip))

    page = traveler.press("Review the quote", **picks(trip))
    link = page.one("a", within=page.one(id="action-error"))["href"]
    traveler.open(link)
    traveler.press("Save", phone="+1 312 555 0100")

    assert traveler.path == url_of(trip)


@pytest.mark.long
def test_a_reason_that_only_the_whole_selection_needs_is_asked_for(world, traveler):
    add_rules(OVER_BUDGET)
    trip = world.ask()
    traveler.open(url_of(trip))

    page = traveler.press("Review the quote", **picks(trip))
    assert "above the $100 limit" in page.one(class_="needed").text
    assert picks(trip).items() <= page.values(page.one(class_="selection")).items()

    traveler.press("Review the quote", reason="The client moved the meeting.")
    assert trip.row.quote.choices.reason == "The client moved the meeting."


@pytest.mark.long
def test_an_answer_is_kept_while_a_reason_is_still_missing(world, traveler):
    question = QuestionRule(text="Is it for a client?", action=Outcome.NEEDS_APPROVAL)
    trip = world.ask()
    add_rules(OVER_BUDGET, question)
    traveler.open(url_of(trip))

    assert "Is it for a client?" in traveler.press("Review the quote", **picks(trip)).text
    answer = {f"answer-{question.question.key}": "Yes"}
    assert "needs a reason" in traveler.press("Review the quote", **answer).text
    traveler.press("Review the quote", reason="No cheaper dates.")

    assert trip.row.quote.choices.answers == {question.question.key: "Yes"}


@pytest.mark.long
def test_only_a_ground_that_the_policy_offers_can_be_claimed(world, traveler):
    ground = GroundRule(name="Client pays", excuses=(Subject.BUDGET,), action=Outcome.WARNING)
    add_rules(OVER_BUDGET, ground)
    trip = world.ask()
    traveler.open(url_of(trip))

    refused = traveler.press("Review the quote", ground="Invented", **picks(trip))
    assert (refused.status, trip["state"]) == (400, "offered")
    assert "Client pays" in refused.texts("option")

    traveler.press("Review the quote", ground="Client pays")
    assert trip.row.quote.choices.ground == "Client pays"


def advance_to(trip, operation):
    """Work until that write is about to be sent."""
    held = worker.claim(trip.row.pk)
    while not trip.row.reservations.filter(steps__operation=operation).exists():
        held = worker.record(held, held.job.call())
    return held


def test_progress_tells_a_step_in_flight_from_one_in_doubt(world, traveler):
    world.arm("hotel.book", "lost_reply")
    trip = world.ask().choose().confirm(wait=False)

    held = advance_to(trip, "hotel.book")
    assert steps(traveler.open(url_of(trip))) == [
        "Check the price Done",
        "Authorise the company card Done",
        "Hold the seats Done",
        "Book the room In progress",
        "Issue the ticket To do",
        "Charge the company card To do",
    ]

    worker.record(held, held.job.call())
    assert "Book the room Checking with the supplier" in steps(traveler.open(url_of(trip)))


@pytest.mark.long
def test_stop_undoes_the_booking(world, traveler):
    trip = world.ask().choose().confirm(wait=False)
    held = advance_to(trip, "flight.hold")
    traveler.open(url_of(trip))

    traveler.press("Stop")
    worker.record(held, held.job.call())
    world.run()

    assert "You asked me to stop" in traveler.open(url_of(trip)).one(id="stage").text
    assert world.statuses("flights") == ["cancelled"]


def test_a_rollback_shows_each_reservation_as_it_ended_and_offers_alternatives(world, traveler):
    world.arm("hotel.book", "refuse")
    trip = world.ask().choose(prepaid=True).confirm()

    page = traveler.open(url_of(trip))

    assert page.one(id="stage-title").text == "This trip is not booked"
    badges = page.texts(class_="badge", within=page.one(id="stage"))
    assert badges == ["Ticket voided", "Not booked", "Hold released"]
    assert "Book the room Refused" in steps(page)
    assert "Void the ticket Done" in steps(page)
    assert "Alternative hotels" in page.texts("h2")


def test_a_failed_void_is_never_shown_as_a_rollback(world, traveler):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse", times=10)
    trip = world.ask().choose(prepaid=True).confirm()

    page = traveler.open(url_of(trip))

    assert page.one(id="stage-title").text == "This trip is not complete"
    assert "Ticketed" in page.texts(class_="badge")
    assert "voided" not in page.text
    assert "Demo Travel Manager" in page.one(class_="case").text


@pytest.mark.long
@pytest.mark.parametrize("role", ["approver", "travel_manager", "compliance"])
def test_approvers_and_staff_can_read_a_trip_but_not_act_on_it(world, role):
    trip = world.ask().choose()
    reader = Visitor(world.people[role])

    of_the_desk = ["Act for the traveler"] if role == "travel_manager" else []
    assert reader.open(url_of(trip)).texts("button") == ["Sign out", *of_the_desk]
    digest = trip["quote"]["digest"]
    assert reader.post(url_of(trip) + "confirmation/", digest=digest).status == 403
    assert reader.post(url_of(trip) + "messages/", text="cancel").status == 403
    assert reader.post(url_of(trip) + "travelers/").status == 403
    assert reader.open(url_of(trip) + "edit/").status == 403
    assert trip["state"] == "quoted"


def test_to_a_colleague_the_trip_does_not_exist(world):
    url = url_of(world.ask())
    colleague = Visitor(world.people["colleague"])

    for route in ("", "changes/", "edit/", "approval/", "receipt/", "trip.ics", "parts/1/change/"):
        assert colleague.open(url + route).status == 404
    for route in (
        *("messages/", "selection/", "confirmation/", "edit/", "approval/", "travelers/"),
        *("cancellation-quote/", "cancellation/", "keep/", "parts/1/change/"),
    ):
        assert colleague.post(url + route, text="cancel").status == 404
