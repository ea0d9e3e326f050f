"""What a file would change, or every reason why it cannot be imported. Nothing is written."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from travelagent.accounts import leaving
from travelagent.accounts.hooks import LooseEnd
from travelagent.accounts.imports.reading import DETAILS, Entry, PeopleFile, Problem, group_key
from travelagent.accounts.models import TravelerGroup, User
from travelagent.accounts.staff import out_of_reach_of, staff
from travelagent.sheets import UnreadableFileError

MAX_NEW_GROUPS = 200
_SHOWN_OF_A_CIRCLE = 6


@dataclass(frozen=True)
class PersonUpdate:
    entry: Entry
    """Holds only the values that differ from the stored ones."""
    person: User | None
    """None for someone new."""
    differences: list[str]


@dataclass
class Plan:
    changes: list[PersonUpdate] = field(default_factory=list)
    unchanged: int = 0
    new_groups: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def joiners(self) -> list[PersonUpdate]:
        return [change for change in self.changes if change.person is None]

    @property
    def leavers(self) -> list[User]:
        return [
            change.person
            for change in self.changes
            if change.person and change.entry.active is False
        ]

    @property
    def returners(self) -> list[User]:
        return [change.person for change in self.changes if change.person and change.entry.active]

    def loose_ends(self) -> list[LooseEnd]:
        moved = (change.person for change in self.changes if change.entry.manager is not None)
        return leaving.loose_ends(self.leavers, reassigned=list(filter(None, moved)))

    @property
    def summary(self) -> str:
        new, gone = len(self.joiners), len(self.leavers)
        return _("%(new)d new, %(changed)d changed, %(gone)d deactivated, %(same)d unchanged") % {
            "new": new,
            "changed": len(self.changes) - new - gone,
            "gone": gone,
            "same": self.unchanged,
        }

    @property
    def digest(self) -> str:
        """A hash of the changes, to check that what is applied is what was previewed."""
        facts = [
            (change.entry.email, bool(change.person), change.differences) for change in self.changes
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()


class _Company:
    """The stored people and groups, read in a fixed number of queries."""

    def __init__(self, by: User | None) -> None:
        everyone = User.objects.only("email", "is_active", "manager", "host", *DETAILS)
        self.people = {person.email.lower(): person for person in everyone}
        addresses = {person.pk: email for email, person in self.people.items()}
        self.managers = {
            addresses[user.pk]: addresses.get(user.manager_id or 0, "")
            for user in self.people.values()
        }
        self.staff = set(staff().values_list("pk", flat=True))
        self.out_of_reach = set(out_of_reach_of(by).values_list("pk", flat=True))
        names = TravelerGroup.objects.values_list("name", flat=True)
        self.group_names = {group_key(name): name for name in names}
        self.groups: dict[int, set[str]] = defaultdict(set)
        memberships = User.traveler_groups.through.objects
        for person, name in memberships.values_list("user", "travelergroup__name"):
            self.groups[person].add(name)


def plan_import(file: PeopleFile, *, by: User | None) -> Plan:
    """Raises UnreadableFileError with every problem, in the order of the rows."""
    company, plan, problems = _Company(by), Plan(), list(file.problems)
    if file.ignored_columns:
        ignored = ", ".join(file.ignored_columns)
        plan.notes.append(_("These columns are ignored: %(names)s.") % {"names": ignored})
    for entry in file.entries:
        person = company.people.get(entry.email)
        change = _compare(entry, person, company)
        if refusal := _refusal(change, company, by):
            problems.append((entry.row, refusal))
        elif reason := _reason_to_skip(change, company):
            plan.notes.append(_in_row((entry.row, reason % {"email": entry.email})))
        elif change.differences or person is None:
            plan.changes.append(change)
        else:
            plan.unchanged += 1
    problems += _manager_problems(plan, company)
    if problems:
        raise UnreadableFileError(*map(_in_row, sorted(problems, key=lambda problem: problem[0])))
    plan.notes += map(_in_row, _managers_gone(plan, company))
    plan.new_groups = _new_groups(plan)
    return plan


def _compare(entry: Entry, person: User | None, company: _Company) -> PersonUpdate:
    now = person or User()
    details = {name: new for name, new in entry.details.items() if new != getattr(now, name)}
    shifts = [(_label(name), getattr(now, name), new) for name, new in details.items()]
    manager, old_manager = entry.manager, company.managers.get(entry.email, "")
    if manager is None or manager == old_manager:
        manager = None
    else:
        shifts.append((_("manager"), old_manager, manager))
    groups, old_groups = _spelled(entry.groups, company), company.groups[now.pk]
    if groups is None or set(groups) == old_groups:
        groups = None
    else:
        shifts.append((_("groups"), "; ".join(sorted(old_groups)), "; ".join(sorted(groups))))
    differences = [
        f"{label}: {old} → {new or _('none')}" if old else f"{label}: {new}"
        for label, old, new in shifts
    ]
    active = None if entry.active == now.is_active else entry.active
    if active is not None:
        differences.append(_("reactivated") if active else _("deactivated"))
    differing = entry.replace(details=details, manager=manager, groups=groups, active=active)
    return PersonUpdate(differing, person, differences)


def _spelled(groups: tuple[str, ...] | None, company: _Company) -> tuple[str, ...] | None:
    """Spells group names as the company already does, or else as the file first did."""
    if groups is None:
        return None
    if whole := company.group_names.get(group_key(", ".join(groups))):
        return (whole,)
    return tuple(company.group_names.setdefault(group_key(group), group) for group in groups)


def _refusal(change: PersonUpdate, company: _Company, by: User | None) -> str | None:
    person, active = change.person, change.entry.active
    if person is None:
        return None
    if person.host_id:
        return _("this is a guest’s address, and an import never changes a guest")
    if active is False and person == by:
        return _("you cannot deactivate yourself")
    if active is False and person.pk in company.out_of_reach:
        return _("only a superuser can deactivate a member of staff")
    return None


def _reason_to_skip(change: PersonUpdate, company: _Company) -> str | None:
    """Why a row is skipped. Staff and past leavers in a full list must not fail the import."""
    person, active = change.person, change.entry.active
    if person is None:
        return _("%(email)s is not active, and so is not added") if active is False else None
    if active and person.pk in company.staff:
        return _("%(email)s stays deactivated, since an import never gives back staff powers")
    if change.differences and person.pk in company.out_of_reach:
        return _("%(email)s is left as it is, since only a superuser can change staff")
    return None


def _manager_problems(plan: Plan, company: _Company) -> Iterator[Problem]:
    known = {email for email, person in company.people.items() if person.host_id is None}
    known |= {change.entry.email for change in plan.joiners}
    moved = {
        change.entry.email: change.entry
        for change in plan.changes
        if change.entry.manager is not None
    }
    for entry in moved.values():
        if entry.manager and entry.manager not in known:
            text = _("the manager %(email)s has no account, and is not added by this file")
            yield entry.row, text % {"email": entry.manager}
    managers = company.managers | {email: entry.manager or "" for email, entry in moved.items()}
    for circle in _circles(managers):
        if rows := [moved[email].row for email in circle if email in moved]:
            yield min(rows), _describe_circle(circle)


def _circles(managers: Mapping[str, str]) -> Iterator[list[str]]:
    """Yields each circle of managers. Each person is visited once, so the time is linear."""
    seen: set[str] = set()
    for person in managers:
        path = []
        while person in managers and person not in seen:
            seen.add(person)
            path.append(person)
            person = managers[person]
        if person in path:
            yield path[path.index(person) :]


def _describe_circle(circle: list[str]) -> str:
    if len(circle) == 1:
        return _("nobody can be their own manager. Leave the cell empty")
    shown = circle[:_SHOWN_OF_A_CIRCLE] + ["…"] * (len(circle) > _SHOWN_OF_A_CIRCLE)
    return _("the managers go in a circle: %(chain)s") % {"chain": " → ".join([*shown, circle[0]])}


def _managers_gone(plan: Plan, company: _Company) -> Iterator[Problem]:
    active = {email: person.is_active for email, person in company.people.items()}
    entries = [change.entry for change in plan.changes]
    active |= {entry.email: entry.active for entry in entries if entry.active is not None}
    text = _("the manager %(email)s is deactivated, and will not be asked to approve")
    for entry in entries:
        if entry.manager and not active.get(entry.manager, True):
            yield entry.row, text % {"email": entry.manager}


def _new_groups(plan: Plan) -> list[str]:
    named = {name for change in plan.changes for name in change.entry.groups or ()}
    new = named - set(TravelerGroup.objects.values_list("name", flat=True))
    if len(new) > MAX_NEW_GROUPS:
        raise UnreadableFileError(
            _("The file would make %(count)d groups, and the limit is %(limit)d.")
            % {"count": len(new), "limit": MAX_NEW_GROUPS}
        )
    return sorted(new)


def _label(detail: str) -> str:
    return str(getattr(User, detail).field.verbose_name)


def _in_row(problem: Problem) -> str:
    return _("Row %(row)d: %(text)s.") % {"row": problem[0], "text": problem[1]}
