"""What a person says: a message, their consent, or their decision."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.models import Approval
from bookings.services.book import MAX_REASON_LENGTH
from bookings.web.http import require_valid


class WordsField(forms.CharField):
    """No `maxlength`: a browser would cut a pasted e-mail short without saying so."""

    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class MessageForm(forms.Form):
    text = WordsField()


def read_message(data: QueryDict) -> str:
    """Raises InvalidInputError for text that a database could not hold."""
    form = MessageForm(data)
    require_valid(form)
    return str(form.cleaned_data["text"])


class ConsentForm(forms.Form):
    digest = forms.CharField(required=False)


class ConfirmationForm(ConsentForm):
    """With the ticket names and the ids of the overlapping trips that the page showed."""

    names = forms.CharField(required=False)
    overlaps = forms.CharField(required=False)

    def clean_names(self) -> list[str] | None:
        return [name for name in self.cleaned_data["names"].split(";") if name] or None


class DecisionForm(ConsentForm):
    decision = forms.ChoiceField(
        choices=Approval.Decision.choices,
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), gettext_lazy("Choose Approve or Reject.")
        ),
    )
    comment = WordsField(
        label=gettext_lazy("Comment (optional)"), help_text=gettext_lazy("The traveler sees it.")
    )

    def clean_comment(self) -> str:
        comment: str = self.cleaned_data["comment"]
        if len(comment) > MAX_REASON_LENGTH:
            raise forms.ValidationError(
                _("Keep a comment to %(limit)s characters.") % {"limit": MAX_REASON_LENGTH}
            )
        return comment
