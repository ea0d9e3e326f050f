"""Groups a policy's rules for display, and lists problems for the travel manager to fix."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from django.conf import settings
from django.utils.translation import gettext, gettext_lazy

from policy.engine import Policy, wording
from policy.engine.caps import lapses
from policy.engine.exchange import Exchange, MissingRateError
from policy.engine.rules import AnyRule, CapTableRule, GroundRule, Product
from travelagent.accounts.models import TravelerGroup
from travelagent.domain.money import Money
from travelagent.locales import Text

_HEADINGS = {
    Product.FLIGHT: gettext_lazy("Flights"),
    Product.HOTEL: gettext_lazy("Hotels"),
    Product.BOTH: gettext_lazy("The whole trip"),
}
_EXCEPTIONS = gettext_lazy("Exceptions")
_NOTICE = timedelta(days=60)


def by_heading(rules: Iterable[AnyRule]) -> list[tuple[Text, list[AnyRule]]]:
    sections: dict[Text, list[AnyRule]] = {name: [] for name in (*_HEADINGS.values(), _EXCEPTIONS)}
    for rule in rules:
        heading = _EXCEPTIONS if isinstance(rule, GroundRule) else _HEADINGS[rule.judges]
        sections[heading].append(rule)
    return [(heading, rules) for heading, rules in sections.items() if rules]


def concerns(policy: Policy, today: date) -> list[str]:
    return [*_ending_tables(policy, today), *_missing_rates(policy, today), *_lost_groups(policy)]


def _ending_tables(policy: Policy, today: date) -> Iterator[str]:
    outcome = gettext("Later nights are out of policy until a newer file is imported.")
    for table in (rule for rule in policy.rules if isinstance(rule, CapTableRule)):
        if (last := table.last_night) and last < today + _NOTICE:
            if last < today:
                ending = gettext("The table “%(name)s” expired on %(day)s.")
            else:
                ending = gettext("The table “%(name)s” expires on %(day)s.")
            yield f"{ending % {'name': table.name, 'day': wording.day(last)}} {outcome}"
        if ending := lapses(table.caps, before=today + _NOTICE):
            yield gettext(
                "In the table “%(name)s”, the rates run out for %(ending)s. %(outcome)s"
            ) % {"name": table.name, "ending": ending, "outcome": outcome}


def _missing_rates(policy: Policy, today: date) -> list[str]:
    limits = [value for rule in policy.rules for _, value in rule if isinstance(value, Money)]
    limits += [
        cap.limit for rule in policy.rules if isinstance(rule, CapTableRule) for cap in rule.caps
    ]
    exchange = Exchange(policy.rates, today, policy.rate_max_age_days)
    found = []
    for currency, limit in {limit.currency: limit for limit in limits}.items():
        try:
            exchange.convert(limit.amount, settings.COMPANY_CURRENCY, currency)
        except MissingRateError as error:
            found.append(f"{error}, so no offer can pass a limit in {currency}.")
    return found


def _lost_groups(policy: Policy) -> list[str]:
    named = {name for rule in policy.rules for name in rule.scope.groups}
    lost = named - set(TravelerGroup.objects.values_list("name", flat=True))
    return [
        gettext("No traveler group is called “%(name)s” any more, so its rules apply to nobody.")
        % {"name": name}
        for name in sorted(lost)
    ]
