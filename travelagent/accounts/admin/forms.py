from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from unfold.forms import UserChangeForm
from unfold.widgets import UnfoldAdminFileFieldWidget, UnfoldBooleanSwitchWidget

from travelagent.accounts import leaving
from travelagent.accounts.concurrent_edits import MergingForm
from travelagent.accounts.errors import AccountError
from travelagent.accounts.imports.reading import PeopleFile, read_people
from travelagent.accounts.models import User
from travelagent.sheets import MAX_BYTES, UnreadableFileError

_SALT = "travelagent.accounts.import"


class NewPersonForm(forms.ModelForm[User]):
    invite = forms.BooleanField(
        label=_("Send an invitation"),
        initial=True,
        required=False,
        help_text=_("They choose their own password, or use single sign-on."),
        widget=UnfoldBooleanSwitchWidget,
    )

    class Meta:
        model = User
        fields = ["email"]

    def save(self, commit: bool = True) -> User:
        self.instance.set_unusable_password()
        return super().save(commit)


class PersonForm(MergingForm, UserChangeForm):  # type: ignore[misc]
    actor: ClassVar[User]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if "host" in self.fields:
            self.fields["host"].required = True

    def clean_is_active(self) -> bool:
        is_active: bool = self.cleaned_data["is_active"]
        if self.instance.is_active and not is_active:
            try:
                leaving.check_may_deactivate([self.instance], by=self.actor)
            except AccountError as error:
                raise forms.ValidationError(str(error)) from error
        return is_active


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("CSV file or Excel workbook"),
        widget=UnfoldAdminFileFieldWidget({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )

    def read(self) -> PeopleFile:
        upload: UploadedFile = self.cleaned_data["file"]
        return read_people(upload.read(MAX_BYTES + 1))


class ConfirmForm(forms.Form):
    """Carries the parsed file in the preview page, so the server stores nothing until then."""

    people = forms.CharField(widget=forms.HiddenInput)
    previewed = forms.CharField(widget=forms.HiddenInput)
    invite = forms.BooleanField(
        label=_("Invite those who are added or reactivated"), initial=True, required=False
    )

    @classmethod
    def offering(cls, file: PeopleFile, *, previewed: str) -> "ConfirmForm":
        people = signing.dumps(file.to_json(), salt=_SALT, compress=True)
        room = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if room and len(people) + 1000 > room:
            raise UnreadableFileError(
                str(_("This is too much to preview. Divide it, or use travelagent import_people."))
            )
        return cls(initial={"people": people, "previewed": previewed})

    def clean_people(self) -> PeopleFile:
        try:
            return PeopleFile.model_validate(signing.loads(self.cleaned_data["people"], salt=_SALT))
        except signing.BadSignature:
            raise forms.ValidationError(_("The preview is damaged.")) from None
