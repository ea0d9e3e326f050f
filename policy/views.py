from typing import cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from policy.engine.rules import AnyRule, GroundRule, Product
from policy.selectors import published_policy
from travelagent.accounts.models import User

_HEADINGS = {Product.FLIGHT: "Flights", Product.HOTEL: "Hotels", Product.BOTH: "The whole trip"}
_EXCEPTIONS = "Exceptions"


@require_safe
@login_required
def my_policy(request: HttpRequest) -> HttpResponse:
    traveler = cast(User, request.user)
    policy = published_policy()
    rules = policy.rules_for(traveler.traveler_groups.values_list("name", flat=True))
    topics = [rule.topic for rule in rules if rule.topic]
    context = {
        "policy": policy,
        "sections": by_heading(rules),
        "overlaps": len(set(topics)) < len(topics),
        "manager": traveler.manager,
    }
    return render(request, "policy/mine.html", context)


def by_heading(rules: list[AnyRule]) -> list[tuple[str, list[AnyRule]]]:
    sections: dict[str, list[AnyRule]] = {name: [] for name in (*_HEADINGS.values(), _EXCEPTIONS)}
    for rule in rules:
        sections[_EXCEPTIONS if isinstance(rule, GroundRule) else _HEADINGS[rule.judges]].append(
            rule
        )
    return [(heading, rules) for heading, rules in sections.items() if rules]
