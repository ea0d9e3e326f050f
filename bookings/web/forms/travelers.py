"""Who a trip is for, out of those whom one may book for. Only a few of them are ever drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from bookings.quotes.party import MAX_PARTY
from bookings.web.http import require_valid
from bookings.web.presenters.trip_search import MAX_WORDS, people_named
from travelagent.accounts.models import User

MOST_SUGGESTED = 8


class Box(NamedTuple):
    person: User
    label: str
    is_ticked: bool


class TravelersForm(forms.Form):
    addresses = forms.CharField(required=False, max_length=2000)
    """Without JavaScript there is no search, and others are named by their e-mail addresses."""

    def __init__(
        self,
        user: User,
        data: QueryDict | None = None,
        *,
        party: Sequence[User] = (),
        sought: str = "",
    ) -> None:
        # A browser sends nothing for unticked boxes, so `asks_who` shows that the form had them.
        super().__init__(data if data is not None and "asks_who" in data else None)
        self.user, self.present, self.sought = user, list(party) or [user], sought
        self._allowed = user.people_to_book_for().order_by("first_name", "last_name", "pk")
        self.fields["travelers"] = forms.ModelMultipleChoiceField(
            self._allowed,
            required=False,
            error_messages=dict.fromkeys(
                ("invalid_choice", "invalid_pk_value"),
                _("You can book only for people who have named you."),
            ),
        )

    @cached_property
    def found(self) -> list[User]:
        """One more than is drawn, to show that there are more."""
        people = self._allowed.exclude(pk=self.user.pk)
        for word in self.sought.lower().split()[:MAX_WORDS]:
            people = people_named(people, word)
        return list(people[: MOST_SUGGESTED + 1])

    @property
    def has_a_choice(self) -> bool:
        return bool(self.found)

    @property
    def has_more(self) -> bool:
        return len(self.found) > MOST_SUGGESTED

    @property
    def boxes(self) -> list[Box]:
        """Whoever is ticked stays, whatever is searched for next."""
        self.is_valid()
        ticked = self.cleaned_data.get("travelers", []) if self.is_bound else self.present
        others = [] if self.has_more and not self.sought else self.found[:MOST_SUGGESTED]
        people = self._in_order(list(dict.fromkeys([*ticked, self.user, *others])))
        return [Box(person, _label(person, self.user), person in ticked) for person in people]

    def clean_addresses(self) -> list[User]:
        typed = self.cleaned_data["addresses"].lower().replace(",", " ").split()
        people = {person.email: person for person in self._allowed.filter(email__in=typed)}
        if unknown := [address for address in typed if address not in people]:
            raise forms.ValidationError(
                _("Nobody you book for has the address %(address)s."),
                params={"address": unknown[0]},
            )
        return list(people.values())

    def clean(self) -> None:
        if self.errors:
            return
        chosen = dict.fromkeys([*self.cleaned_data["travelers"], *self.cleaned_data["addresses"]])
        self.cleaned_data["travelers"] = self._in_order(list(chosen))
        if not chosen:
            raise forms.ValidationError(_("Choose who is traveling."))
        if len(chosen) > MAX_PARTY:
            raise forms.ValidationError(
                _("A trip is for at most %(limit)d people."), params={"limit": MAX_PARTY}
            )

    def travelers(self) -> list[User]:
        """Raises InvalidInputError."""
        if not self.is_bound:
            return self.present
        require_valid(self)
        return list(self.cleaned_data["travelers"])

    def _in_order(self, people: Sequence[User]) -> list[User]:
        """The first traveler's home airport and zone are the trip's, so that one stays first."""
        return sorted(people, key=lambda person: (person != self.present[0], person != self.user))


def _label(person: User, user: User) -> str:
    if person == user:
        return _("Me")
    return _("%(name)s (guest)") % {"name": person} if person.host_id else str(person)
