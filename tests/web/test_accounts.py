import pytest
from django.template.loader import render_to_string

from tests.web.pages import Page, Visitor, url_of


def test_signing_in_leads_to_the_page_that_was_asked_for(world):
    person = world.people["traveler"]
    person.set_password("a long passphrase")
    person.save()
    visitor = Visitor()
    visitor.open("/profile/")

    assert "not correct" in visitor.press("Sign in", login=person.email, password="wrong").text
    visitor.press("Sign in", password="a long passphrase")
    assert visitor.path == "/profile/"

    visitor.press("Sign out")
    assert visitor.path == "/accounts/login/"


def test_a_form_without_its_token_gets_our_own_page(traveler):
    page = Page(traveler.client.post("/", {"text": "Boston tomorrow"}))

    assert (page.status, page.one("h1").text) == (403, "That page was out of date")


def test_the_server_error_page_needs_no_request():
    assert "Something went wrong on our side" in render_to_string("500.html")


@pytest.mark.long
@pytest.mark.usefixtures("demo")
def test_no_page_has_inline_code_or_loads_anything_from_elsewhere(world, traveler):
    trip = url_of(world.ask().choose())
    urls = ["/", trip, f"{trip}edit/", "/profile/", "/demo/mailbox/", "/accounts/logout/", "/none/"]
    pages = [*map(traveler.open, urls), Visitor().open("/accounts/login/")]

    for element in (element for page in pages for element in page.elements):
        assert element.tag != "style"
        assert not [name for name in element.attrs if name.startswith(("style", "on", "hx-on"))]
        if element.tag in ("script", "link"):
            assert (element.attrs.get("src") or element["href"]).startswith("/static/")
