"""The option cards, and whatever the policy wants to know about the ones that were chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from bookings.flow import gatekeeper, select
from bookings.models import Booking, Option
from bookings.states import Kind
from bookings.web.forms.words import WordsField
from policy.engine import Outcome, Verdict

ANSWER = "answer-"


def invites_explanation(verdict: Verdict) -> bool:
    graver = verdict.outcome.rank >= Outcome.NEEDS_REASON.rank
    return graver or verdict.needs_reason or bool(verdict.questions or verdict.grounds)


@dataclass(frozen=True)
class Card:
    option: Option
    checked: bool

    @property
    def invites_explanation(self) -> bool:
        return invites_explanation(self.option.verdict)


@dataclass(frozen=True)
class Group:
    kind: str
    cards: list[Card]
    skipped: bool


class SelectionForm(forms.Form):
    # Plain text, so that the service can tell a stale option from a foreign one.
    flight = forms.CharField(required=False)
    hotel = forms.CharField(required=False)
    reason = WordsField(label="Your reason")

    def __init__(
        self, booking: Booking, options: Sequence[Option], data: QueryDict | None = None
    ) -> None:
        choices = booking.choices
        initial: dict[str, Any] = {"reason": choices.reason, "ground": choices.ground}
        initial |= {each.offer.kind: str(each.pk) for each in options if each.picked}
        initial |= {ANSWER + key: answer for key, answer in choices.answers.items()}
        super().__init__(data, initial=initial)
        self.booking, self.options = booking, options
        self.verdicts = self._judge_whole_selection()
        self._ask_about([*self.verdicts, *(each.verdict for each in options)])

    @property
    def verdict(self) -> Verdict | None:
        """On the selection as a whole, if that has something to be explained."""
        return next(filter(invites_explanation, reversed(self.verdicts)), None)

    @property
    def groups(self) -> Iterator[Group]:
        for kind in (Kind.FLIGHT, Kind.HOTEL):
            value = self[kind].value()
            shown = [each for each in self.options if each.offer.kind == kind]
            if shown:
                cards = [Card(each, str(each.pk) == value) for each in shown]
                yield Group(kind, cards, skipped=value == "")

    @property
    def offers_both_kinds(self) -> bool:
        return len({each.offer.kind for each in self.options}) > 1

    @property
    def questions(self) -> list[forms.BoundField]:
        return [each for each in self if each.name.startswith(ANSWER)]

    def selection(self) -> dict[str, Any]:
        """The arguments of `services.select_options`."""
        values = self.cleaned_data
        return {
            "options": [values[kind] for kind in ("flight", "hotel") if values[kind]],
            "reason": values["reason"],
            "ground": values.get("ground") or None,
            "answers": {
                each.name.removeprefix(ANSWER): values[each.name]
                for each in self.questions
                if values[each.name]
            },
        }

    def _judge_whole_selection(self) -> list[Verdict]:
        """Before and after the answers just given: an answered question must stay on the form."""
        booking = self.booking
        if not self.is_bound:
            quote = booking.standing_quote
            return [quote.verdict] if quote else []
        chosen = [each for each in self.options if self.data.get(each.offer.kind) == str(each.pk)]
        if not chosen:
            return []
        lines, kept = select.lines_and_kept(booking, chosen)
        given = {
            name.removeprefix(ANSWER): self.data[name]
            for name in self.data
            if name.startswith(ANSWER)
        }
        before = booking.choices.replace(ground=None)
        after = before.replace(answers=before.answers | given)
        return [
            gatekeeper.assess(booking, lines, kept, each).verdict
            for each in ([before, after] if given else [before])
        ]

    def _ask_about(self, verdicts: list[Verdict]) -> None:
        for question in (each for verdict in verdicts for each in verdict.questions):
            self.fields[ANSWER + question.key] = forms.ChoiceField(
                label=question.text,
                choices=[(each, each) for each in question.answers],
                required=False,
                widget=forms.RadioSelect,
            )
        if grounds := dict.fromkeys(each for verdict in verdicts for each in verdict.grounds):
            self.fields["ground"] = forms.ChoiceField(
                label="Ground for an exception",
                choices=[("", "None of these"), *((each, each) for each in grounds)],
                required=False,
            )
