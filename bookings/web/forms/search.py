"""The words by which trips or people are looked for."""

from django import forms
from django.utils.translation import gettext as _

from bookings.web.presenters.trip_search import MAX_LENGTH, MAX_WORDS, words_of


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_LENGTH)

    def clean_q(self) -> str:
        sought: str = self.cleaned_data["q"]
        if len(words_of(sought)) > MAX_WORDS:
            raise forms.ValidationError(
                _("Search by up to %(limit)d words."), params={"limit": MAX_WORDS}
            )
        return sought

    @property
    def sought(self) -> str:
        return self.cleaned_data["q"] if self.is_valid() else ""
