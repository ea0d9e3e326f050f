"""The options, and whatever the policy wants to know about the ones that were chosen."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.core.products import PRODUCTS
from bookings.models import Booking
from bookings.quotes import gatekeeper, selector
from bookings.shopping import results
from bookings.shopping.plans.showing import shown_plans
from bookings.shopping.recommendation import Recommendation, recommend
from bookings.web.forms.words import WordsField
from bookings.web.presenters.results import Panel, invites_explanation
from policy.engine import Verdict

ANSWER = "answer-"
QUOTES = ("quote", "new_quote", "change_quote")
FURTHER_RESULTS = ("refined", "first_options", "best_first")


class SelectionForm(forms.Form):
    """It also has a field for each kind of product, which holds the id of an option."""

    plan = forms.CharField(required=False, help_text="A whole trip's options, between spaces.")
    reason = WordsField(label=gettext_lazy("Your reason"))

    def __init__(
        self, booking: Booking, data: QueryDict | None = None, *, browsing: QueryDict | None = None
    ) -> None:
        """`browsing` says how the panel of its `kind` is sorted and filtered."""
        self.booking, self.browsing = booking, browsing or QueryDict()
        self.found = results.on_offer(booking)
        self.options = [option for found in self.found.values() for option in found.saved]
        choices = booking.choices
        initial: dict[str, Any] = {"reason": choices.reason, "ground": choices.ground}
        initial |= {option.offer.kind: str(option.pk) for option in self.options if option.picked}
        initial |= {kind: self.browsing[kind] for kind in PRODUCTS if kind in self.browsing}
        initial |= {ANSWER + key: answer for key, answer in choices.answers.items()}
        super().__init__(data, initial=initial)
        # Plain text, so that the service can tell a stale option from a foreign one.
        self.fields |= {str(kind): forms.CharField(required=False) for kind in PRODUCTS}
        self.plans = shown_plans(booking) if self.options else []
        self.verdicts = self._judge_whole_selection()
        of_plans = [plan.plan.verdict for plan in self.plans]
        self._ask_about([*self.verdicts, *(option.verdict for option in self.options), *of_plans])

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {
            kind: Panel(
                self.found[kind],
                self.browsing if self.browsing.get("kind") == kind else QueryDict(),
                self[kind].value(),
            )
            for kind in PRODUCTS
            if kind in self.found
        }

    @cached_property
    def recommendation(self) -> Recommendation | None:
        return recommend(self.booking, [panel.results for panel in self.panels.values()])

    @property
    def is_sought(self) -> bool:
        """Whether the traveler has asked for other results since the quote was made."""
        told = self.booking.messages.filter(topic__in=(*QUOTES, *FURTHER_RESULTS))
        latest = told.values_list("topic", flat=True).last()
        return "kind" in self.browsing or latest in FURTHER_RESULTS

    @property
    def chosen_plan(self) -> str:
        return str(self.data.get("plan", ""))

    @property
    def is_of_plans(self) -> bool:
        """Whether the policy's questions stand beside the whole trips, not under the lists."""
        if self.chosen_plan:
            return bool(self.plans or self.recommendation)
        return bool(self.plans) and self.booking.offers_only_plans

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
    def offers_several_kinds(self) -> bool:
        return len(self.found) > 1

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
        listed = (self.data.get(kind, "").strip() for kind in PRODUCTS)
        return self.chosen_plan.split() or [pk for pk in listed if pk]

    def _judge_whole_selection(self) -> list[Verdict]:
        """Before and after the answers just given: an answered question must stay on the form."""
        booking = self.booking
        if not self.is_bound:
            quote = booking.standing_quote
            return [quote.verdict] if quote else []
        chosen = results.find_options(booking, self._chosen_ids())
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
