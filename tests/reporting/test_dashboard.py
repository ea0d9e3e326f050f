"""Who sees the dashboard, what it makes of bad input, and what its downloads can do."""

import re
from datetime import date

import pytest
from django.contrib.auth.models import Group

from audit.models import Event
from bookings.models import AirlineCredit, Booking, PresenceFact, PurchaseFact, Reservation
from bookings.reporting.cells import Share
from bookings.reporting.dashboard import PANELS
from tests.reporting.reading import REPORT, signed_in, table
from travelagent.accounts.roles import Role
from travelagent.domain.money import Money

TODAY = date(2027, 1, 12)


def reserve(world):
    booking = Booking.objects.create(traveler=world.people["traveler"])
    return Reservation.objects.create(
        booking=booking, traveler=booking.traveler, kind="hotel", amount=Money.of(10, "USD")
    )


def buy(world, **fact):
    room = reserve(world)
    usual = {"day": TODAY, "kind": "hotel", "stands": True, "currency": "USD", "cost": 1000}
    PurchaseFact.objects.create(reservation=room, booking=room.booking, **usual | fact)
    return room.booking


def test_an_empty_company_sees_why_each_panel_is_empty(world):
    page = signed_in(world, "compliance").get("/admin/").text
    assert page.count('class="panel-empty"') == len(PANELS)
    assert "Nobody is booked to be away on 12 January 2027." in page


def test_other_staff_keep_the_plain_index_and_get_no_download(world):
    officer = world.people["colleague"]
    officer.is_staff = True
    officer.save()
    officer.groups.add(Group.objects.get(name=Role.PRIVACY))
    page = signed_in(world, "colleague").get("/admin/").text
    assert "Who is where" not in page
    assert "Legal holds" in page
    assert signed_in(world, "colleague").get(REPORT).status_code == 403
    assert signed_in(world, "traveler").get(REPORT).status_code == 302


@pytest.mark.parametrize(
    ("period", "complaint"),
    [
        ({"first": "2027-02-01", "last": "2027-01-01"}, "cannot end before it begins"),
        ({"first": "2020-01-01"}, "at most 36 months"),
        ({"last": "9999-12-31"}, "To: Ensure this value is less than"),
        ({"on": "soon\0"}, "Day: Enter a valid date"),
    ],
)
def test_a_period_that_makes_no_sense_is_refused_by_name(world, period, complaint):
    client = signed_in(world)
    assert complaint in client.get("/admin/", period).text
    refusal = client.get(REPORT, period)
    assert refusal.status_code == 400
    assert complaint in refusal.text


def test_a_period_holds_both_its_ends_and_says_what_another_currency_leaves_out(world):
    for day in (1, 2, 11, 12):
        buy(world, day=TODAY.replace(day=day))
    buy(world, currency="EUR")
    assert table(world, "spend", first="2027-01-02", last="2027-01-11") == [
        ["2027-01", "0.00", "20.00", "0.00", "20.00"]
    ]
    page = signed_in(world).get("/admin/").text
    assert "<strong>$40.00</strong>" in page
    assert "1 purchase in another currency is left out." in page


def test_a_suppliers_words_stay_text_on_the_page_and_in_a_spreadsheet(world):
    names = {
        "=1+1": "'=1+1",
        "\t@SUM(A1)": "' @SUM(A1)",
        "-2\r\n+3": "'-2  +3",
        'Inn;"+1': "Inn;'\"+1",
        "<b>Søby-Inn</b>": "<b>Søby-Inn</b>",
    }
    for name in names:
        buy(world, vendor=name)
    assert {row[0] for row in table(world, "airlines-and-hotels")} == set(names.values())
    client = signed_in(world)
    assert client.get(REPORT).content.startswith(b"\xef\xbb\xbfMonth,")
    assert client.get(REPORT, {"panel": "salaries"}).status_code == 404
    panels = "".join(
        re.findall(r'<section class="panel.*?</section>', client.get("/admin/").text, re.S)
    )
    assert "&lt;b&gt;Søby-Inn" in panels
    assert not re.search(r"<b>|<script|\sstyle=", panels)
    assert panels.count('role="img"') == panels.count("<table>") > 0


def test_only_a_download_that_names_people_is_audited_and_its_event_names_nobody(world):
    booking = buy(world)
    there = {"day": TODAY, "since": TODAY, "basis": "room", "place": "Denver, US"}
    PresenceFact.objects.create(booking=booking, traveler=booking.traveler, **there)
    downloads = {name: str(table(world, name)) for name in PANELS}
    assert [name for name, rows in downloads.items() if "Demo" in rows] == ["whereabouts"]
    event = Event.objects.get(chain="reports")
    assert (event.payload["actor"], event.payload["people"], event.payload["day"]) == (
        world.people["travel_manager"].pk,
        1,
        "2027-01-12",
    )
    assert "Demo" not in event.content


def test_a_share_is_never_rounded_to_all_or_none():
    shares = [Share(*pair) for pair in [(0, 0), (0, 9), (1, 999), (998, 999), (9, 9)]]
    assert list(map(str, shares)) == ["–", "0%", "<1%", ">99%", "100%"]


def test_unused_credits_are_listed_with_the_first_to_expire_first(world):
    ticket = reserve(world)
    for code, details in {
        "UNSTATED": {},
        "LATER": {"expires_on": date(2027, 9, 1)},
        "TODAY": {"expires_on": TODAY},
        "LAPSED": {"expires_on": date(2027, 1, 11)},
        "SPENT": {"used_at": ticket.due_at},
    }.items():
        AirlineCredit.objects.create(
            reservation=ticket, code=code, name="An airline", amount=ticket.amount, **details
        )

    def listed(**query):
        page = signed_in(world).get("/admin/bookings/airlinecredit/", query)
        return [credit.code for credit in page.context["cl"].result_list]

    assert (listed(), listed(expiry="past")) == (["TODAY", "LATER", "UNSTATED"], ["LAPSED"])
