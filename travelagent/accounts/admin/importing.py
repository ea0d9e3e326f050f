"""The import's pages: upload, preview, confirm."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from travelagent.accounts.admin.forms import ConfirmForm, UploadForm
from travelagent.accounts.admin.pages import page
from travelagent.accounts.authentication import actor
from travelagent.accounts.errors import AccountError
from travelagent.accounts.imports.applying import import_people
from travelagent.accounts.imports.planning import plan_import
from travelagent.accounts.imports.reading import PeopleFile
from travelagent.sheets import MAX_BYTES, MAX_ROWS, UnreadableFileError

SHOWN_CHANGES = 500


def view(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _upload_page(request, [])
    try:
        return _confirm(request) if "previewed" in request.POST else _upload(request)
    except UnreadableFileError as error:
        return _upload_page(request, error.problems)


def _upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        raise UnreadableFileError(*map(str, form.errors["file"]))
    return _preview(request, form.read())


def _confirm(request: HttpRequest) -> HttpResponse:
    form = ConfirmForm(request.POST)
    if not form.is_valid():
        raise UnreadableFileError(_("The preview is damaged. Upload the file again."))
    file = form.cleaned_data.pop("people")
    try:
        plan = import_people(file, by=actor(request), **form.cleaned_data)
    except AccountError as error:
        messages.warning(request, str(error))
        return _preview(request, file)
    messages.success(request, _("Imported: %(summary)s.") % {"summary": plan.summary})
    return redirect("admin:accounts_user_changelist")


def _upload_page(request: HttpRequest, problems: list[str]) -> HttpResponse:
    return page(
        request,
        "import.html",
        title=_("Import people"),
        form=UploadForm(),
        problems=problems,
        rows=f"{MAX_ROWS:,}",
        megabytes=MAX_BYTES // 2**20,
    )


def _preview(request: HttpRequest, file: PeopleFile) -> HttpResponse:
    plan = plan_import(file, by=actor(request))
    # People who lose or regain access come first, so that a long list cannot hide them.
    changes = sorted(plan.changes, key=lambda change: change.entry.active is None)
    return page(
        request,
        "preview.html",
        title=_("Import people"),
        plan=plan,
        changes=changes[:SHOWN_CHANGES],
        unshown=len(changes[SHOWN_CHANGES:]),
        loose_ends=plan.loose_ends(),
        form=ConfirmForm.offering(file, previewed=plan.digest),
    )
