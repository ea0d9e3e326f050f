"""The option cards, and whatever the policy wants to know about the ones that were chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.core.products import PRODUCTS
from bookings.models import Booking, Option
from bookings.quotes import gatekeeper, selector
from bookings.shopping.plans.showing import shown_plans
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
    plan = forms.CharField(required=False, help_text="Its options, with spaces between.")
    reason = WordsField(label=gettext_lazy("Your reason"))

    def __init__(
        self, booking: Booking, options: Sequence[Option], data: QueryDict | None = None
    ) -> None:
        choices = booking.choices
        initial: dict[str, Any] = {"reason": choices.reason, "ground": choices.ground}
        initial |= {option.offer.kind: str(option.pk) for option in options if option.picked}
        initial |= {ANSWER + key: answer for key, answer in choices.answers.items()}
        super().__init__(data, initial=initial)
        self.booking, self.options = booking, options
        self.plans = shown_plans(booking) if options else []
        self.verdicts = self._judge_whole_selection()
        of_plans = [plan.plan.verdict for plan in self.plans]
        self._ask_about([*self.verdicts, *(option.verdict for option in options), *of_plans])

    @property
    def chosen_plan(self) -> str:
        return str(self.data.get("plan", ""))

    @property
    def is_of_plans(self) -> bool:
        """Whether the policy's questions stand beside the plans, and not under the lists."""
        return bool(self.plans) and (bool(self.chosen_plan) or self.booking.offers_only_plans)

    @property
    def plans_invite_explanation(self) -> bool:
        return self.is_of_plans and any(
            invites_explanation(plan.plan.verdict) for plan in self.plans
        )

    @property
    def verdict(self) -> Verdict | None:
        """The verdict on the whole selection, if it calls for an explanation."""
        return next(filter(invites_explanation, reversed(self.verdicts)), None)

    @property
    def groups(self) -> Iterator[Group]:
        for kind in PRODUCTS:
            value = self[kind].value()
            shown = [option for option in self.options if option.offer.kind == kind]
            if shown:
                cards = [Card(option, str(option.pk) == value) for option in shown]
                yield Group(kind, cards, skipped=value == "")

    @property
    def offers_both_kinds(self) -> bool:
        return len({option.offer.kind for option in self.options}) > 1

    @property
    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(ANSWER)]

    def selection(self) -> dict[str, Any]:
        """The arguments of `book.select_options`."""
        values = self.cleaned_data
        return {
            "options": self._chosen_ids(),
            "reason": values["reason"],
            "ground": values.get("ground") or None,
            "answers": {
                question.name.removeprefix(ANSWER): values[question.name]
                for question in self.questions
                if values[question.name]
            },
        }

    def _chosen_ids(self) -> list[str]:
        listed = (self.data.get(kind, "").strip() for kind in ("flight", "hotel"))
        return self.chosen_plan.split() or [pk for pk in listed if pk]

    def _judge_whole_selection(self) -> list[Verdict]:
        """Before and after the answers just given: an answered question must stay on the form."""
        booking = self.booking
        if not self.is_bound:
            quote = booking.standing_quote
            return [quote.verdict] if quote else []
        ids = set(self._chosen_ids())
        chosen = [option for option in self.options if str(option.pk) in ids]
        if not chosen:
            return []
        lines, kept = selector.lines_and_kept(booking, chosen)
        answered = (name for name in self.data if name.startswith(ANSWER))
        given = {name.removeprefix(ANSWER): self.data[name] for name in answered}
        before = booking.choices.replace(ground=None)
        after = before.replace(answers=before.answers | given)
        versions = [before, after] if given else [before]
        return [gatekeeper.assess(booking, lines, kept, choices).verdict for choices in versions]

    def _ask_about(self, verdicts: list[Verdict]) -> None:
        for question in (question for verdict in verdicts for question in verdict.questions):
            self.fields[ANSWER + question.key] = forms.ChoiceField(
                label=question.text,
                choices=[(answer, answer) for answer in question.answers],
                required=False,
                widget=forms.RadioSelect,
            )
        if grounds := dict.fromkeys(name for verdict in verdicts for name in verdict.grounds):
            self.fields["ground"] = forms.ChoiceField(
                label=_("Ground for an exception"),
                choices=[("", _("None of these")), *((name, name) for name in grounds)],
                required=False,
            )
