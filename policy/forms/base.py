from typing import Any, ClassVar, cast

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from policy.engine import Outcome, Reach, Scope, wording
from policy.engine.rules import AnyRule, Product
from policy.engine.rules.base import BaseRule
from policy.forms import fields
from travelagent.accounts.models import TravelerGroup
from travelagent.domain.offers import Cabin
from travelagent.locales import Text

CABINS = [(cabin.value, cabin.label.capitalize()) for cabin in Cabin]
PRODUCTS = [(product.value, product.plural.capitalize()) for product in Product]
REASON_AND_APPROVAL = "reason_and_approval"
ACTIONS = [
    (Outcome.WARNING.value, _("Show a warning")),
    (Outcome.NEEDS_REASON.value, _("Ask for a reason")),
    (Outcome.NEEDS_APPROVAL.value, _("Require approval")),
    (REASON_AND_APPROVAL, _("Ask for a reason and require approval")),
    (Outcome.HIDDEN.value, _("Hide it")),
]


class RuleForm(forms.Form):
    """Edits one kind of rule. Field names match those of the rule and its scope."""

    rule_type: ClassVar[type[BaseRule]]
    title: ClassVar[Text]
    example: ClassVar[Text]
    one_of: ClassVar[tuple[str, ...]] = ()
    """Optional fields, of which at least one must be filled in."""

    action = fields.choice(_("When an offer breaks the rule"), ACTIONS)
    groups = fields.checkboxes(_("Traveler groups"), [], required=False)
    reach = fields.choice(
        _("Trips"),
        [
            ("", _("Domestic and international")),
            *((reach.value, reach.capitalize()) for reach in Reach),
        ],
        required=False,
        help_text=_("A domestic trip begins and ends in the company’s country."),
    )
    countries = fields.TerritoriesField(
        _("Only to"),
        help_text=_("Countries, US states or Canadian provinces, separated by commas."),
    )
    except_countries = fields.TerritoriesField(_("Not to"), help_text=_("Such as: Alaska, Hawaii"))
    purposes = fields.ListField(
        _("Trip purposes"),
        help_text=_("Such as: Conference, Customer visit. Travelers are then asked to pick one."),
    )
    funding = fields.ListField(
        _("Funding sources"),
        help_text=_("Such as: Federal grant. Travelers are then asked to pick one."),
    )

    def __init__(self, data: Any = None, files: Any = None, *, rule: AnyRule | None = None) -> None:
        self.rule = rule
        super().__init__(data, files, initial=self._initial())
        # A renamed or deleted group stays a choice, or saving would widen the rule's scope.
        names = {*TravelerGroup.objects.values_list("name", flat=True), *self.initial["groups"]}
        groups = cast(forms.MultipleChoiceField, self.fields["groups"])
        groups.choices = [(name, name) for name in sorted(names)]
        if not names:
            groups.help_text = _("There are none yet. They are made under People.")

    @classmethod
    def kind(cls) -> str:
        return str(cls.rule_type.model_fields["kind"].default)

    @property
    def terms(self) -> list[forms.BoundField]:
        own = (name for name in self.fields if name not in (*Scope.model_fields, "action"))
        return [self[name] for name in (*own, "action")]

    @property
    def scope(self) -> list[forms.BoundField]:
        return [self[name] for name in Scope.model_fields]

    @property
    def is_scoped(self) -> bool:
        return any(field.value() or field.errors for field in self.scope)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if self.one_of and not any(data[name] for name in self.one_of):
            labels = wording.listed(f"“{self.fields[name].label}”" for name in self.one_of)
            raise ValidationError(_("Fill in %(labels)s.") % {"labels": labels})
        if set(data["countries"]) & set(data["except_countries"]):
            self.add_error("except_countries", _("A place cannot be both included and left out."))
        else:
            self.check(data)
        return data

    def check(self, data: dict[str, Any]) -> None:
        """Validates fields against each other, once each is valid by itself."""

    def build(self, **values: Any) -> AnyRule:
        data = {**self.cleaned_data, **values, "id": self.rule.id if self.rule else 0}
        if data["action"] == REASON_AND_APPROVAL:
            data |= {"action": Outcome.NEEDS_APPROVAL, "with_reason": True}
        return cast(AnyRule, self.rule_type.model_validate({**data, "scope": Scope(**data)}))

    def _initial(self) -> dict[str, Any]:
        declared = self.rule_type.model_fields.items()
        defaults = {name: field.default for name, field in declared if not field.is_required()}
        values = dict(self.rule or defaults)
        if values["with_reason"]:
            values["action"] = REASON_AND_APPROVAL
        return {**values, **dict(values["scope"])}
