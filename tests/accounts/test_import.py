import io

import openpyxl
import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from audit.models import Event
from bookings.models import Notice
from tests.accounts.office import PEOPLE, Admin
from travelagent.accounts.imports.reading import read_people
from travelagent.accounts.models import TravelerGroup, User
from travelagent.accounts.roles import Role
from travelagent.sheets import MAX_ROWS, UnreadableFileError

IMPORT = f"{PEOPLE}import/"
ROWS = [
    ["Email", "First name", "Last name", "Manager", "Groups", "Home airport"],
    ["seller@example.com", "Zoë", "Seller", "chief@example.com", "Sales | Field", "ORD"],
    ["chief@example.com", "Søren", "O’Chief", "", "sales.", "CPH"],
]
SYNONYMS = ["WORK E-MAIL", "given_name", "Surname*", "Reports To", "Group(s)", "airport"]


def text(rows=ROWS, delimiter=","):
    return "\r\n".join(delimiter.join(row) for row in rows)


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def said(data):
    file = read_people(data)
    assert not file.problems
    return [entry.replace(row=0) for entry in file.entries]


def person(name):
    return User.objects.get(email=f"{name}@example.com")


def groups(name):
    return [group.name for group in person(name).traveler_groups.all()]


@pytest.fixture
def run(office, tmp_path):
    def run(content, *options):
        (tmp_path / "people.csv").write_text(content)
        printed = io.StringIO()
        arguments = ["import_people", tmp_path / "people.csv", *options]
        call_command(*arguments, stdout=printed, stderr=printed)
        return printed.getvalue()

    return run


def preview(admin, content):
    return admin.post(IMPORT, {"file": SimpleUploadedFile("people.csv", content.encode())})


def confirm(admin, **values):
    return admin.post(IMPORT, admin.response.context["form"].initial | values)


def test_people_come_with_their_groups_and_a_manager_from_further_down(run):
    assert "2 new, 0 changed" in run(text(), "--dry-run")
    assert (User.objects.count(), TravelerGroup.objects.count()) == (3, 0)

    run(text(), "--invite")
    seller = person("seller")
    assert (str(seller), seller.home_airport) == ("Zoë Seller", "ORD")
    assert (seller.manager, seller.has_usable_password()) == (person("chief"), False)
    assert (groups("seller"), groups("chief")) == (["Field", "Sales"], ["Sales"])
    assert Notice.objects.count() == 2
    assert "example.com" not in Event.objects.get(type="people.imported").content

    assert "0 new, 0 changed, 0 deactivated, 2 unchanged" in run(text(), "--invite")
    assert Notice.objects.count() == 2


def test_a_second_file_changes_only_what_it_speaks_of(run):
    run(text())
    assert "last name: Seller → Buyer" in run("email,surname,airport\nSELLER@example.com,Buyer,")
    seller = person("seller")
    assert (str(seller), seller.home_airport) == ("Zoë Buyer", "ORD")
    assert (seller.manager, groups("seller")) == (person("chief"), ["Field", "Sales"])

    run("email,manager,groups\nseller@example.com,,")
    assert (person("seller").manager, groups("seller"), groups("chief")) == (None, [], ["Sales"])


@pytest.mark.parametrize(
    "save",
    [
        lambda: text(delimiter=";").encode("cp1252"),
        lambda: text(delimiter="\t").encode("utf-16"),
        lambda: text().encode("utf-8-sig"),
        lambda: ('"Staff\nlist";\n' + text(delimiter=";")).encode(),
        lambda: text([["Staff list, May"], [], ROWS[0], [""] * 6, *ROWS[1:], []]).encode(),
        lambda: text([SYNONYMS, *ROWS[1:]]).encode(),
        lambda: text().replace(",chief@example.com,", ",Chief <Chief@Example.com>,").encode(),
        lambda: text().replace(",,", ",N/A,").replace("ORD", "Chicago (ord)").encode(),
        workbook,
    ],
    ids=["cp1252", "utf-16", "bom", "line break", "title", "synonyms", "pasted", "typed", "xlsx"],
)
def test_a_file_reads_the_same_however_it_was_saved(save):
    assert said(save()) == said(text().encode())


def test_the_more_exact_of_two_columns_is_the_one_that_counts():
    header = "Name,Email (home),Email,Manager,Manager (email)"
    [entry] = said(
        f'{header}\n"Seller, Zoë",z@example.org,a@example.com,Chief,c@example.com'.encode()
    )

    assert (entry.email, entry.manager) == ("a@example.com", "c@example.com")
    assert entry.details == {"first_name": "Zoë", "last_name": "Seller"}


def test_one_bad_row_stops_them_all_and_each_problem_names_its_row(run):
    rows = """\
        email,name,manager,home airport,time zone,active
        good@example.com,Good Row,bad@example.com,,,
        bad@example.com,,,XQZ,Mars/Olympus,maybe
        Good@example.com,,,,,
        lost@example.com,,nobody@example.com,,,
        one@example.com,,two@example.com,,,
        two@example.com,,one@example.com,,,
        top@example.com,,top@example.com,,,
        no address,One Two Three,The Chief,,,
        long@example.com,,,,,,more"""
    with pytest.raises(CommandError) as refusal:
        run(rows)

    assert str(refusal.value).splitlines() == [
        "Nothing was imported.",
        "Row 3: “XQZ” is not an airport’s IATA code, such as ORD.",
        "Row 3: “Mars/Olympus” is not a time zone, such as America/Chicago.",
        "Row 3: “maybe” does not say whether they are active. Use yes or no.",
        "Row 4: good@example.com is also in row 2.",
        "Row 5: the manager nobody@example.com has no account, and is not added by this file.",
        "Row 6: the managers go in a circle: one@example.com → two@example.com → one@example.com.",
        "Row 8: nobody can be their own manager. Leave the cell empty.",
        "Row 9: “no address” is not an e-mail address.",
        "Row 9: “One Two Three” could be divided several ways. Use First name and Last name.",
        "Row 9: the manager must be an e-mail address, not “The Chief”.",
        "Row 10: it has more cells than the header. Put a list in quotes.",
    ]
    assert User.objects.count() == 3


def test_a_leavers_reports_are_named_unless_the_file_gives_them_a_manager(run):
    run(text())
    leaves = "email,manager,active\nchief@example.com,,no"

    assert "Zoë Seller reports to them" in run(leaves, "--dry-run")
    assert "reports to" not in run(f"{leaves}\nseller@example.com,desk@example.com,", "--dry-run")


def test_a_circle_through_people_who_are_not_in_the_file_is_found(run):
    run(text())

    with pytest.raises(CommandError, match="Row 2: the managers go in a circle"):
        run("email,manager\nchief@example.com,seller@example.com")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Name,Boss\nA,B", "needs a column named Email"),
        (b"Email,E-mail\na@example.com,b@example.com", "mean the same"),
        (b'Email,Title\na@example.com,"Chief\nb@example.com,"A, B"', "on line 2 is not closed"),
        (b"Email\n" + b"a@example.com\n" * (MAX_ROWS + 1), "more than 20,000 rows"),
    ],
    ids=["no header", "two headers", "stray quote", "too long"],
)
def test_a_file_that_is_no_list_of_people_is_refused(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_people(data)


def test_no_file_grants_staff_powers_or_gives_them_back(office, run):
    User.objects.filter(pk=office.travel_manager.pk).update(is_active=False)
    header = "email,is_staff,role,groups,active"
    row = f"yes,{Role.TRAVEL_MANAGER},{Role.TRAVEL_MANAGER},yes"

    printed = run(f"{header}\nnew@example.com,{row}\ndesk@example.com,{row}")

    assert "These columns are ignored: is_staff, role." in printed
    assert (person("new").is_staff, person("new").get_all_permissions()) == (False, set())
    assert not person("desk").is_active


def test_guests_and_past_leavers_are_left_alone(office, run):
    guest = office.guest()
    with pytest.raises(CommandError, match=r"Row 2: .* is not an address that a person can have"):
        run(f"email,last name\n{guest.email},Changed")

    run(f"email,last name,status\n{guest.contact_email},Hired,Active\ngone@example.com,,Terminated")

    assert User.objects.get(pk=guest.pk).last_name == "Guest"
    assert not User.objects.filter(email="gone@example.com").exists()


class TestInTheAdmin:
    def test_nothing_changes_until_the_preview_is_confirmed(self, office):
        admin = Admin(office.travel_manager)
        page = preview(admin, text().replace("Seller", "<b>Seller"))
        assert "Preview: 2 new" in page
        assert "&lt;b&gt;Seller" in page
        assert User.objects.count() == 3

        assert "Imported: 2 new" in confirm(admin, invite="on")
        assert (User.objects.count(), Notice.objects.count()) == (5, 2)

    def test_a_preview_that_no_longer_holds_is_shown_again(self, office):
        admin = Admin(office.travel_manager)
        preview(admin, text())
        User.objects.create_user("chief@example.com", last_name="Earlier")

        assert "People have changed in the meantime" in confirm(admin)
        assert (User.objects.count(), person("chief").last_name) == (4, "Earlier")
        assert "Imported: 1 new, 1 changed" in confirm(admin)

    def test_a_travel_manager_changes_no_staff(self, office):
        admin = Admin(office.travel_manager)
        page = preview(admin, "email,active\ndesk@example.com,no\nroot@example.com,no")
        assert "Row 2: you cannot deactivate yourself" in page
        assert "Row 3: only a superuser can deactivate" in page

        page = preview(admin, "email,last name\nroot@example.com,New\ntraveler@example.com,New")
        assert "root@example.com is left as it is" in page
        confirm(admin)
        assert (person("root").last_name, person("traveler").last_name) == ("", "New")

    def test_it_takes_the_right_to_add_people(self, office):
        office.travel_manager.groups.set([Group.objects.get(name=Role.PRIVACY)])
        admin = Admin(office.travel_manager)
        preview(admin, text())

        assert admin.response.status_code == 403
