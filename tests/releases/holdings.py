"""What a database holds, read through this version's models, API and verifier."""

from datetime import datetime

import time_machine
from django.apps import apps
from rest_framework.test import APIClient

from audit.evidence.verifier import verify
from audit.export import export_chain
from audit.models import Chain
from bookings.models import Booking
from tests.releases import saved
from travelagent.accounts.models import ApiToken, User


def take_stock(keys, *, at):
    """Chains come last, since reading one adds to the database."""
    with time_machine.travel(datetime.fromisoformat(at), tick=False):
        return {
            "at": at,
            "rows": load_every_row(),
            "documents": _documents(),
            "bookings": _bookings(keys),
            "chains": _verified_chains(keys),
        }


def load_every_row():
    """Rows are built and not just counted, so every stored value is parsed."""
    models = apps.get_models(include_auto_created=True)
    return {model._meta.label: len(list(model._base_manager.all())) for model in models}


def _documents():
    holders = User.objects.exclude(encrypted_documents="")
    return {str(person.pk): person.documents.model_dump(mode="json") for person in holders}


def _bookings(keys):
    client = APIClient(headers={"Authorization": f"Bearer {keys['api_token']}"})
    shown = {}
    for pk in Booking.objects.values_list("pk", flat=True):
        response = client.get(f"/api/v1/bookings/{pk}/")
        assert response.status_code == 200, response.text
        shown[str(pk)] = response.json()
    return shown


def _verified_chains(keys):
    """The hash of the last event of each, as it was before any was exported."""
    officer = ApiToken.objects.use(keys["api_token"])
    hashes = {}
    for name, length in list(Chain.objects.values_list("name", "length")):
        export = export_chain(name, by=officer)
        verify([export], public_keys=[saved.public_key(keys)])
        hashes[name] = export["events"][length - 1]["hash"]
    return hashes
