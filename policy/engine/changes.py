"""What differs between two policies, in sentences."""

import hashlib
from typing import NamedTuple

from policy.engine import wording
from policy.engine.caps import Cap
from policy.engine.policy import Policy
from policy.engine.rules import AnyRule, CapTableRule


class Difference(NamedTuple):
    """An addition has no `before`, and a removal no `after`."""

    before: str | None
    after: str | None
    detail: str = ""


def fingerprint(policy: Policy) -> str:
    """A hash of the policy's content, ignoring its version number and exchange rates."""
    content = policy.model_dump_json(exclude={"version", "rates"})
    return hashlib.sha256(content.encode()).hexdigest()


def compare(old: Policy, new: Policy) -> list[Difference]:
    return [*_rules(old, new), *_fare_families(old, new), *_settings(old, new)]


def _rules(old: Policy, new: Policy) -> list[Difference]:
    before, after = ({rule.id: rule for rule in policy.rules} for policy in (old, new))
    pairs = ((before.get(key), after.get(key)) for key in {**before, **after})
    return [
        Difference(was.sentence if was else None, now.sentence if now else None, _rates(was, now))
        for was, now in pairs
        if was != now
    ]


def _rates(was: AnyRule | None, now: AnyRule | None) -> str:
    if not (isinstance(was, CapTableRule) and isinstance(now, CapTableRule)):
        return ""
    old, new = set(was.caps), set(now.caps)
    parts = (
        f"{verb}: {_some(caps)}."
        for verb, caps in (
            ("Taken out", [cap for cap in was.caps if cap not in new]),
            ("Put in", [cap for cap in now.caps if cap not in old]),
        )
        if caps
    )
    return " ".join(parts)


def _some(caps: list[Cap], shown: int = 5) -> str:
    names = [f"{cap.place or 'default'} {cap.limit.brief}" for cap in caps[:shown]]
    return wording.listed(names + [f"{len(caps) - shown} more"] * (len(caps) > shown), "and")


def _fare_families(old: Policy, new: Policy) -> list[Difference]:
    before, after = (
        {family.name: family.sentence for family in policy.fare_families} for policy in (old, new)
    )
    changes = (Difference(before.get(name), after.get(name)) for name in {**before, **after})
    return [change for change in changes if change.before != change.after]


def _settings(old: Policy, new: Policy) -> list[Difference]:
    ages = (wording.counted(policy.rate_max_age_days, "day") for policy in (old, new))
    changes = [Difference(old.approvals.sentence, new.approvals.sentence)]
    changes.append(Difference(*(f"An exchange rate lasts {age}." for age in ages)))
    return [change for change in changes if change.before != change.after]
