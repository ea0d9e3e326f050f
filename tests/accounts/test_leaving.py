import pytest
from django.core.management import call_command

from bookings.cases.lifecycle import open_case
from bookings.core.states import CaseKind
from tests.accounts.office import Admin, audited, is_signed_in, sign_in
from tests.web.pages import Visitor
from tests.world import NEEDS_APPROVAL
from travelagent.accounts.models import ApiToken, User


def by_action(admin, person, tmp_path):
    admin.act("deactivate", person)


def by_box(admin, person, tmp_path):
    admin.edit(
        person, is_active=False, arrangers=[arranger.pk for arranger in person.arrangers.all()]
    )


def by_import(admin, person, tmp_path):
    (tmp_path / "people.csv").write_text(f"email,active\n{person.email},no")
    call_command("import_people", tmp_path / "people.csv")


@pytest.mark.parametrize("deactivate", [by_action, by_box, by_import])
def test_every_way_in_ends_and_none_comes_back(office, deactivate, tmp_path):
    leaver, admin = office.traveler, Admin(office.travel_manager)
    colleague = User.objects.create_user("colleague@example.com")
    leaver.arrangers.add(colleague)
    colleague.arrangers.add(leaver)
    busy, idle = Visitor(leaver), Visitor(leaver)
    token = ApiToken.objects.issue(leaver, name="Expense sync")

    deactivate(admin, leaver, tmp_path)
    assert not is_signed_in(busy)

    assert "Send them an invitation" in admin.edit(leaver, is_active=True)
    assert User.objects.get(pk=leaver.pk).is_active
    assert not is_signed_in(idle)
    assert not is_signed_in(sign_in(leaver.email))
    assert ApiToken.objects.use(token) is None
    assert list(leaver.people_to_book_for()) == [leaver]
    events = [kind for kind in audited() if kind != "person.edited"]
    assert (events[0], events[-1]) == ("people.deactivated", "people.reactivated")


def test_nobody_deactivates_themselves_and_only_a_superuser_staff(office):
    manager, superuser = Admin(office.travel_manager), Admin(office.superuser)

    assert "cannot deactivate yourself" in superuser.act("deactivate", office.superuser)
    assert "cannot deactivate yourself" in superuser.edit(office.superuser, is_active=False)
    assert "Only a superuser" in manager.act("deactivate", office.traveler, office.superuser)
    manager.edit(office.superuser, is_active=False)
    assert manager.response.status_code == 403
    assert not User.objects.filter(is_active=False).exists()

    assert "1 person is deactivated" in superuser.act("deactivate", office.travel_manager)


def test_a_leavers_trip_stands_and_what_waited_for_them_moves_on(small_world):
    world, people = small_world, small_world.people
    leaver, admin = people["approver"], Admin(people["travel_manager"])
    own = world.ask("Flight from ORD to SFO, 9 to 12 February", role="approver").choose().confirm()
    waiting = world.ask(NEEDS_APPROVAL).choose().confirm()
    case = open_case(own.row, CaseKind.STALLED)
    case.assignee = leaver
    case.save()

    asked = admin.act("deactivate", leaver, confirmed=False)
    assert User.objects.get(pk=leaver.pk).is_active
    told = admin.act("deactivate", leaver)
    world.work()

    for text in (asked, told):
        assert "Their trip is not cancelled: Chicago to San Francisco, 2027-02-09" in text
        assert "waits for their approval, and goes to Demo Travel Manager" in text
        assert "Demo Colleague reports to them" in text
        assert f"Case {case.pk} is assigned to them" in text
        assert f"Case {case.pk} is open on a trip of theirs" in text
    assert waiting.row.quote.approval.approver == people["travel_manager"]
    assert (own.row.state, world.statuses("flights")) == ("confirmed", ["ticketed"])
