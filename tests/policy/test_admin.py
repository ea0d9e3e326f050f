import re
from html import unescape
from html.parser import HTMLParser
from typing import get_args

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from policy import publishing
from policy.drafting import save_rule
from policy.engine import Outcome, PastSearch, Scope
from policy.engine.rules import (
    AnyRule,
    CabinRule,
    ExtrasRule,
    HotelCapRule,
    HotelChainRule,
    StarsRule,
)
from policy.forms import FORMS
from policy.models import Rule, Version
from policy.sample import load_sample_policy
from policy.selectors import draft_policy, policy_for_today
from policy.signals import list_past_searches
from tests.policy.builders import gbp, hotel, trip, verdict
from tests.policy.real_policies import FACTS
from tests.policy.test_imports import OWN, gsa
from travelagent.accounts.models import TravelerGroup, User
from travelagent.accounts.roles import Role

pytestmark = pytest.mark.django_db
DRAFT = "/admin/policy/rule/"


def history(limit, **signal):
    dear = hotel(320)
    return [PastSearch(label="To New York", trip=trip(), offers=[hotel(200), dear], booked=[dear])]


@pytest.fixture(autouse=True)
def sample_company():
    load_sample_policy()
    list_past_searches.connect(history)
    yield
    list_past_searches.disconnect(history)


def signed_in(name, role=None):
    user = User.objects.create_user(f"{name}@example.com", is_staff=role is not None)
    user.groups.set(Group.objects.filter(name=role))
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def manager():
    return signed_in("travel.manager", Role.TRAVEL_MANAGER)


class Filled(HTMLParser):
    """What a browser would send for a page's fields, were they left as they are."""

    def __init__(self, html):
        super().__init__()
        self.data, self._select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "select":
            self._select = name
        elif tag == "option" and (self._select not in self.data or "selected" in attrs):
            self.data[self._select] = attrs["value"]
        elif kind == "checkbox":
            if "checked" in attrs:
                self.data.setdefault(name, []).append(attrs.get("value", "on"))
        elif tag == "input" and name and kind != "file":
            self.data[name] = attrs.get("value", "")


def submit(client, url, page=None, **changes):
    page = page or client.get(url)
    return client.post(url, Filled(page.text).data | changes, follow=True)


def words(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def url_of(kind):
    return reverse("admin:policy_rule_change", args=[Rule.objects.get(definition__kind=kind).pk])


def outcome_of(offer):
    return verdict(policy_for_today(), offer).outcome


def test_every_kind_of_rule_has_a_form_on_offer(manager):
    page = manager.get(f"{DRAFT}add/").text

    assert {form.rule_type for form in FORMS.values()} == set(get_args(get_args(AnyRule)[0]))
    assert all(f"?kind={kind}" in page for kind in FORMS)


def test_every_real_rule_comes_through_its_form_unchanged():
    rules = {rule for fact in FACTS.values() for rule in fact.rules}
    states = Scope(groups=["Sales"], countries=["GE", "US-GA", "KR"])
    rules.add(HotelChainRule(stance="block", names=["Alder"], scope=states))
    rules |= {ExtrasRule(seat_limit=gbp(0), most_bags=0), ExtrasRule(most_bags=2, limit=gbp(90))}

    for rule in rules:
        form = FORMS[rule.kind]
        fields = form(rule=rule)
        sent = form(Filled("".join(map(str, fields))).data, rule=rule)
        assert sent.is_valid(), (rule.sentence, sent.errors)
        assert sent.build().sentence == rule.sentence
    assert {rule.kind for rule in rules} == set(FORMS)


def test_a_draft_is_previewed_and_applies_only_once_published(manager):
    page = submit(manager, url_of("hotel_cap"), limit="300", _save="")

    assert outcome_of(hotel(320)) is Outcome.ALLOWED
    assert "Was: A hotel may cost up to $350" in words(page)
    assert "Now: A hotel may cost up to $300" in words(page)
    assert "more offer hidden 1" in words(page)
    assert "change in spend -$120" in words(page)

    submit(manager, f"{DRAFT}publish/", page, note="Cheaper hotels")

    assert outcome_of(hotel(320)) is Outcome.HIDDEN
    assert (Version.objects.first().published_by, Version.objects.first().note) == (
        manager.user,
        "Cheaper hotels",
    )


def test_save_and_publish_applies_in_one_click(manager):
    submit(manager, url_of("hotel_cap"), limit="300", action="warning", _publish="")

    assert outcome_of(hotel(320)) is Outcome.WARNING


def test_save_and_publish_takes_in_no_change_that_the_form_did_not_show(manager):
    form = manager.get(url_of("hotel_cap"))
    save_rule(StarsRule(most=2))

    page = submit(manager, url_of("hotel_cap"), form, limit="300", _publish="")

    assert "nothing was published" in words(page)
    assert "Now: A hotel may cost up to $300" in words(page)
    assert policy_for_today().version == 1


def test_a_new_rule_is_shown_back_as_a_sentence(manager):
    TravelerGroup.objects.create(name="Researchers")

    page = submit(
        manager,
        f"{DRAFT}add/?kind=airline",
        nationalities="usa",
        stance="require",
        action="reason_and_approval",
        groups=["Researchers"],
        reach="international",
        funding="a federal grant",
    )

    assert (
        "For Researchers on international trips paid for by a federal grant, book flights with "
        "an airline of the United States; anything else needs a reason and approval."
    ) in words(page)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("hotel_cap", {}, "Enter an amount"),
        ("hotel_cap", {"limit": "-1"}, "greater than or equal to 0"),
        ("hotel_cap", {"limit": "1", "limit_currency": "XYZ"}, "XYZ is not a currency code"),
        ("hotel_cap", {"limit": "1.5", "limit_currency": "JPY"}, "JPY has 0 decimals"),
        ("hotel_cap", {"limit": "1", "cities": "Portland"}, "“Portland, OR” or “Portland, ME”"),
        ("hotel_cap", {"limit": "1", "countries": "Narnia"}, "No country called Narnia"),
        ("airline", {"airlines": "Oceanic"}, "No airline called Oceanic"),
        ("airline", {}, "Fill in “Airlines” or"),
        ("stars", {"fewest": "4", "most": "3"}, "below the fewest"),
        ("cabin", {"cabin": "business", "premium_hours": "5"}, "already allows"),
        ("budget", {"limit": "9", "lifts_caps": "on"}, "no cap would ever apply"),
        ("question", {"text": "Why?", "failing": "yes"}, "both within and outside"),
        ("cap_table", {}, "Choose a file"),
    ],
)
def test_a_mistake_is_explained_and_saves_nothing(manager, kind, typed, message):
    assert message in words(submit(manager, f"{DRAFT}add/?kind={kind}", **typed))
    assert Rule.objects.count() == 6


def test_a_managers_words_stay_text(manager):
    page = submit(manager, f"{DRAFT}add/?kind=question", text="<script>x</script>?", _publish="")

    for html in (page.text, manager.get(reverse("policy:mine")).text):
        assert "&lt;script&gt;x" in html
        assert "<script>x" not in html


def test_a_rule_can_be_removed_and_the_draft_discarded(manager):
    url = url_of("cabin").replace("change", "delete")

    assert "Removed: Fly economy" in words(submit(manager, url, post="yes"))
    assert "Nothing waits to be published" in words(submit(manager, f"{DRAFT}discard/"))
    assert draft_policy().rules == policy_for_today().rules


def test_versions_are_compared_and_restored(manager):
    submit(manager, url_of("hotel_cap"), limit="300", _publish="")

    assert "Was: A hotel may cost up to $350" in words(
        manager.get("/admin/policy/version/2/change/")
    )
    submit(manager, "/admin/policy/version/1/restore/")

    assert (policy_for_today().version, outcome_of(hotel(320))) == (3, Outcome.ALLOWED)
    assert "Nothing differs" in words(manager.get("/admin/policy/version/3/change/?against=1"))


def test_approval_settings_and_fare_families_are_published_with_the_rules(manager):
    form = manager.get("/admin/policy/settings/", follow=True)
    url = form.request["PATH_INFO"]

    page = submit(manager, url, form, silence="approve", fallback_approver=manager.user.pk)
    assert "Now: The fallback approver is travel.manager@example.com." in words(page)
    submit(manager, "/admin/policy/farefamily/add/", name="Optima", _publish="")

    published = policy_for_today()
    assert (published.approvals.silence, published.fare_families[0].name) == ("approve", "Optima")


def test_what_would_silently_stop_working_is_pointed_out(manager):
    save_rule(HotelCapRule(limit=gbp(200), scope=Scope(groups=["Interns"])))

    page = words(manager.get(DRAFT))

    assert "no offer can pass a limit in GBP" in page
    assert "No traveler group is called “Interns”" in page


class TestImport:
    URL = f"{DRAFT}add/?kind=cap_table"

    def upload(self, client, content, url=URL):
        return submit(client, url, file=SimpleUploadedFile("caps.csv", content.encode()))

    def test_a_file_is_previewed_before_it_is_saved(self, manager):
        preview = self.upload(manager, gsa(2020))

        assert "Gulf Shores AL US 2019-10-01 2020-02-29 $134" in words(preview)
        assert "This table expired on 30 September 2020" in words(preview)
        assert Rule.objects.count() == 6

        page = submit(manager, self.URL, preview, _publish="")

        table = policy_for_today().rules[-1]
        assert (table.name, len(table.caps), table.with_tax) == ("GSA per diem", 2, False)
        assert "The table “GSA per diem” expired" in words(page)

    def test_a_new_file_shows_which_rates_it_changes(self, manager):
        submit(manager, self.URL, self.upload(manager, OWN), _publish="")
        url = url_of("cap_table")

        page = submit(manager, url, self.upload(manager, OWN.replace("211", "230"), url))

        assert "Taken out: Portland $211. Put in: Portland $230." in words(page)

    def test_next_years_file_does_not_become_a_second_table_by_accident(self, manager):
        submit(manager, self.URL, self.upload(manager, gsa(2026)))

        assert "There is a table called “GSA per diem”" in words(self.upload(manager, gsa(2027)))

    def test_bad_rows_are_listed(self, manager):
        page = self.upload(manager, OWN + "Paris,,,,,lots,EUR")

        assert "Row 4: “lots” is not an amount" in words(page)


class TestRoles:
    def pages(self):
        versions = "/admin/policy/version/"
        return [DRAFT, url_of("cabin"), versions, f"{versions}1/change/", "/admin/policy/settings/"]

    def test_a_compliance_officer_reads_everything_and_changes_nothing(self):
        save_rule(StarsRule(most=4))
        publishing.publish(by=None)
        save_rule(StarsRule(fewest=2))
        officer, before = signed_in("compliance", Role.COMPLIANCE), draft_policy()

        for url in self.pages():
            page = officer.get(url, follow=True)
            assert page.status_code == 200
            assert not re.search(r"Save as draft|Add a rule|Restore this|Discard", words(page))
        for url in (
            url_of("cabin"),
            url_of("cabin").replace("change", "delete"),
            f"{DRAFT}add/?kind=cabin",
            f"{DRAFT}publish/",
            f"{DRAFT}discard/",
            "/admin/policy/version/1/restore/",
            "/admin/policy/settings/1/change/",
            "/admin/policy/exchangerate/add/",
        ):
            assert officer.post(url, {"post": "yes"}).status_code == 403, url
        assert (draft_policy(), policy_for_today().version) == (before, 2)

    def test_staff_without_a_role_see_none_of_it(self):
        staff = signed_in("staff", role="none")

        assert {staff.get(url).status_code for url in self.pages()} == {403}

    def test_a_travel_manager_cannot_edit_or_delete_a_version(self, manager):
        for action in ("change", "delete"):
            url = f"/admin/policy/version/1/{action}/"
            assert manager.post(url, {"post": "yes"}).status_code == 403

    def test_travelers_read_the_published_rules_that_apply_to_them(self):
        save_rule(CabinRule(cabin="business", scope=Scope(groups=["Executives"])))
        publishing.publish(by=None)
        save_rule(StarsRule(most=4))
        traveler, executive = signed_in("traveler"), signed_in("executive")
        executive.user.traveler_groups.create(name="Executives")

        mine, theirs = (
            words(client.get(reverse("policy:mine"))) for client in (traveler, executive)
        )

        assert ("Fly economy" in mine, "business" in mine, "stars" in mine) == (True, False, False)
        assert ("Fly economy" in theirs, "fly business" in theirs) == (False, True)
        assert Client().get(reverse("policy:mine")).status_code == 302
