import io
import json
from datetime import date

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command

from audit.export import export_chain
from tests.audit.samples import publish_policy, record_booking
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role


@pytest.fixture(autouse=True)
def _own_key(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"


@pytest.fixture
def traveler(db):
    return User.objects.create_user(
        "traveler@example.com", first_name="Sample", last_name="Traveler", born_on=date(1980, 5, 17)
    )


@pytest.fixture
def officer(db):
    user = User.objects.create_user("compliance@example.com", is_staff=True)
    user.groups.add(Group.objects.get(name=Role.COMPLIANCE))
    return user


@pytest.fixture
def chain(traveler):
    publish_policy()
    return record_booking(traveler)


@pytest.fixture
def export(chain, officer):
    return json.loads(json.dumps(export_chain(chain, by=officer)))


@pytest.fixture
def verify_audit(tmp_path):
    """Run the command on an export, or on a file's bytes, and return what it printed."""

    def run(content, *options):
        file, out = tmp_path / "export.json", io.StringIO()
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        call_command("verify_audit", file, *options, stdout=out)
        return out.getvalue()

    return run
