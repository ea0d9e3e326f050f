"""Keeps a form that has been open for a while from undoing what was saved in the meantime."""

from contextlib import suppress
from typing import Any

from django import forms
from django.core import signing
from django.utils.functional import cached_property
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

CONFLICT = "edited_meanwhile"

Snapshot = dict[str, str | list[str]]
"""The value of each field, as its input would submit it."""

_SALT = "travelagent.accounts.concurrent_edits"


class MergingForm(forms.BaseForm):
    """A three-way merge of what the page showed, what was submitted and what is stored now.

    A field that was left alone takes the stored value. One that both sides changed is an error,
    once: the page then carries the present values, so saving again replaces them knowingly.

    The page must render `snapshot_input`, and the view must lock the row before it builds the form.
    """

    snapshot_name = "shown"

    @property
    def snapshot_input(self) -> SafeString:
        signed = signing.Signer(salt=_SALT).sign_object(self.stored, compress=True)
        return format_html('<input type="hidden" name="{}" value="{}">', self.snapshot_name, signed)

    @cached_property
    def stored(self) -> Snapshot:
        return {
            name: _submitted_form_of(field, self[name].initial)
            for name, field in self.fields.items()
            if not field.disabled
        }

    @cached_property
    def shown(self) -> Snapshot:
        """The values that the page showed. Without a snapshot, every submitted value is an edit."""
        if self.snapshot_name not in self.data:
            return self.stored
        try:
            return dict(signing.Signer(salt=_SALT).unsign_object(self.data[self.snapshot_name]))
        except signing.BadSignature:
            # For example, SECRET_KEY changed. Every value unlike the stored one is then a conflict.
            return {}

    @property
    def has_conflict(self) -> bool:
        errors = self.errors.as_data().values()
        return any(error.code == CONFLICT for of_field in errors for error in of_field)

    @property
    def merge_notice(self) -> str:
        """Names the fields whose newer values were kept, if there are any."""
        labels = ", ".join(str(capfirst(self[name].label)) for name in self._kept_newer)
        text = _("Changed since this page was opened, and kept as it is now: %(fields)s.")
        return labels and text % {"fields": labels}

    def was_left_alone(self, name: str) -> bool:
        return _submitted_form_of(self.fields[name], self[name].data) == self.shown.get(name)

    def was_changed_meanwhile(self, name: str) -> bool:
        return name in self.stored and self.shown.get(name) != self.stored[name]

    def full_clean(self) -> None:
        self._kept_newer: list[str] = []
        conflicts = self._merge() if self.is_bound else []
        super().full_clean()
        text = _(
            "Since this page was opened, this was changed to “%(value)s”. "
            "Save again to replace that with your entry."
        )
        for name in conflicts:
            value = _in_words(self.fields[name], self.stored[name]) or _("nothing")
            self.add_error(name, forms.ValidationError(text, CONFLICT, {"value": value}))

    def _merge(self) -> list[str]:
        """Put the newer values into `data`, and return the fields that both sides changed."""
        data: Any = self.data
        self.data = merged = data.copy()
        conflicts = []
        for name in filter(self.was_changed_meanwhile, self.fields):
            stored = self.stored[name]
            if self.was_left_alone(name):
                merged.setlist(name, stored if isinstance(stored, list) else [stored])
                self._kept_newer.append(name)
            elif _submitted_form_of(self.fields[name], self[name].data) != stored:
                conflicts.append(name)
        return conflicts


def _submitted_form_of(field: forms.Field, value: Any) -> str | list[str]:
    value = field.prepare_value(value)
    if isinstance(field, forms.ModelMultipleChoiceField | forms.MultipleChoiceField):
        return sorted(map(str, value or []))
    if not isinstance(field, forms.ModelChoiceField):
        with suppress(forms.ValidationError):
            value = field.to_python(value)
    return "" if value is None else str(value)


def _in_words(field: forms.Field, value: str | list[str]) -> str:
    if isinstance(field, forms.ModelChoiceField) and field.queryset is not None and value:
        chosen = field.queryset.filter(pk__in=value if isinstance(value, list) else [value])
        return ", ".join(map(str, chosen))
    if isinstance(field, forms.ChoiceField) and value:
        choices: Any = field.choices
        keys = value if isinstance(value, list) else [value]
        return ", ".join(str(dict(choices).get(key, key)) for key in keys)
    return str(value or "")
