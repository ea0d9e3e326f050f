"""Who a trip is for, out of those whom one may book for."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from bookings.quotes.party import MAX_PARTY
from bookings.web.http import require_valid
from travelagent.accounts.models import User


class TravelersForm(forms.Form):
    def __init__(
        self, user: User, data: QueryDict | None = None, *, party: Sequence[User] = ()
    ) -> None:
        present = list(party) or [user]
        # A browser sends nothing for unticked boxes, so `asks_who` shows that the form had them.
        asked = data if data is not None and "asks_who" in data else None
        super().__init__(asked, initial={"travelers": [person.pk for person in present]})
        people = user.people_to_book_for().order_by("first_name", "last_name", "pk")
        # The first traveler's home airport and zone are the trip's, so that one stays first.
        self.people = sorted(people, key=lambda person: (person != present[0], person != user))
        self.present = present
        self.fields["travelers"] = forms.TypedMultipleChoiceField(
            label=_("Who is traveling?"),
            choices=[(person.pk, _label(person, user)) for person in self.people],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            error_messages={
                "required": _("Choose who is traveling."),
                "invalid_choice": _("You can book only for people who have named you."),
            },
        )

    @property
    def has_a_choice(self) -> bool:
        return len(self.people) > 1

    def clean_travelers(self) -> list[User]:
        chosen = [person for person in self.people if person.pk in self.cleaned_data["travelers"]]
        if len(chosen) > MAX_PARTY:
            raise forms.ValidationError(
                _("A trip is for at most %(limit)d people."), params={"limit": MAX_PARTY}
            )
        return chosen

    def travelers(self) -> list[User]:
        """Raises InvalidInputError."""
        if not self.is_bound:
            return self.present
        require_valid(self)
        return list(self.cleaned_data["travelers"])


def _label(person: User, user: User) -> str:
    if person == user:
        return _("Me")
    return _("%(name)s (guest)") % {"name": person} if person.host_id else str(person)
