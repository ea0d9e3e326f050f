"""Uses the pages as a person without JavaScript would: read one, fill in its form, submit it."""

from dataclasses import dataclass
from html.parser import HTMLParser

from django.test import Client

BOTH = {"role": "arranger", "travelers": ("traveler", "colleague")}
VOID_ELEMENTS = {"br", "hr", "input", "link", "meta"}


@dataclass
class Element:
    tag: str
    attrs: dict
    ancestors: tuple
    raw_text: str = ""

    def __getitem__(self, name):
        return self.attrs[name]

    @property
    def text(self):
        return " ".join(self.raw_text.split())

    def matches(self, tag, attrs):
        return tag in (None, self.tag) and all(
            wanted in (self.attrs.get("class") or "").split()
            if name == "class_"
            else self.attrs.get(name.replace("_", "-")) == wanted
            for name, wanted in attrs.items()
        )


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.status = response, response.status_code
        self.elements, self._open = [], [Element("document", {}, ())]
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attrs = {name: "" if value is None else value for name, value in attrs}
        element = Element(tag, attrs, tuple(self._open))
        self.elements.append(element)
        if tag not in VOID_ELEMENTS:
            self._open.append(element)

    def handle_endtag(self, tag):
        assert self._open.pop().tag == tag, f"</{tag}> closes the wrong element"

    def handle_data(self, data):
        for element in self._open:
            element.raw_text += data

    @property
    def text(self):
        return self._open[0].text

    def all(self, tag=None, *, within=None, **attrs):
        return [
            element
            for element in self.elements
            if element.matches(tag, attrs)
            and (within is None or any(within is outer for outer in element.ancestors))
        ]

    def one(self, tag=None, **attrs):
        [element] = self.all(tag, **attrs)
        return element

    def texts(self, tag=None, **attrs):
        return [element.text for element in self.all(tag, **attrs)]

    def values(self, form):
        """What a browser would submit, untouched."""
        values = {}
        for control in self.all(within=form):
            ticked = (
                control.attrs.get("type") not in ("radio", "checkbox") or "checked" in control.attrs
            )
            if control.tag == "input" and ticked:
                values[control["name"]] = control.attrs.get(
                    "value", "on" * ("checked" in control.attrs)
                )
            elif control.tag == "textarea":
                values[control["name"]] = control.raw_text.removeprefix("\n")
            elif control.tag == "option" and "selected" in control.attrs:
                values[control.ancestors[-1]["name"]] = control["value"]
        return values


class Visitor:
    def __init__(self, user=None):
        self.client = Client(enforce_csrf_checks=True)
        if user:
            self.client.force_login(user)

    def open(self, url, **query):
        return self._read(self.client.get(url, query, follow=True))

    def press(self, label, *, htmx=False, **entered):
        """Press the button on the page last opened, after entering these values in its form."""
        page = self.page
        button = next(element for element in page.all("button") if label in self._name(element))
        form = next(outer for outer in button.ancestors if outer.tag == "form")
        values = page.values(form) | entered
        if "name" in button.attrs:
            values[button["name"]] = button["value"]
        if htmx:
            headers = {"HX-Request": "true"}
            return Page(self.client.post(form["hx-post"], values | self._known(), headers=headers))
        url = form.attrs.get("action") or page.response.wsgi_request.get_full_path()
        return self._read(self.client.post(url, values, follow=True))

    def post(self, url, **values):
        """What no form on their page offers."""
        token = self.client.cookies["csrftoken"].value
        return self._read(self.client.post(url, values | {"csrfmiddlewaretoken": token}))

    def poll(self, since=None):
        url = (since or self.page).one(id="poll")["hx-get"]
        return Page(self.client.get(url, self._known(since), headers={"HX-Request": "true"}))

    @property
    def path(self):
        return self.page.response.wsgi_request.path

    def _known(self, page=None):
        page = page or self.page
        seen = [box["value"] for box in page.all("input", name="seen")]
        return {"after": page.one("input", name="after")["value"], "seen": seen}

    def _name(self, button):
        return button.attrs.get("aria-label") or button.text

    def _read(self, response):
        self.page = Page(response)
        return self.page


def url_of(trip):
    return f"/trips/{trip.id}/"


def link(page, label):
    return next(tag["href"] for tag in page.all("a") if tag.text.startswith(label))


def disrupt(world, trip, traveler=None, **how):
    """The airline acts, and the next poll finds it."""
    world.sandbox.disrupt(trip.part("flight", traveler)["reference"], **how)
    world.wait(hours=25)


def picks(trip, *, prepaid=False):
    return {
        "flight": trip.option("flight", holdable=True)["id"],
        "hotel": trip.option("hotel", refundable=not prepaid)["id"],
    }
