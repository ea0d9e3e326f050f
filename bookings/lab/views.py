from http import HTTPStatus
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from bookings.core.errors import ConflictError
from bookings.lab import runs
from bookings.lab.panels import panel_for
from bookings.lab.scenarios import SCENARIOS
from travelagent.accounts.authentication import actor

PRODUCT = "travelagent", "A state machine with gates, a saga and a cache."


@login_required
@require_http_methods(["GET", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return _menu(request)
    scenario = SCENARIOS.get(request.POST.get("scenario", ""))
    if scenario is None:
        return _menu(request, "Choose one of these scenarios.", HTTPStatus.BAD_REQUEST)
    try:
        run = runs.start(scenario, user=actor(request))
    except ConflictError as error:
        return _menu(request, str(error), HTTPStatus.CONFLICT)
    return redirect("lab:run", run.booking_id)


@login_required
@require_GET
def watch(request: HttpRequest, booking_id: UUID) -> HttpResponse:
    run = runs.find(booking_id, user=actor(request))
    polling = "HX-Request" in request.headers
    if run is None and polling:
        return HttpResponseClientRefresh()
    if run is None:
        gone = f"The lab keeps its last {runs.MAX_RUNS_KEPT} runs until the demo stops."
        return _menu(request, f"That run is not here. {gone}", HTTPStatus.NOT_FOUND)
    context = {
        "scenarios": SCENARIOS,
        "run": run,
        "finished": run.finished,  # Before the panels, or the page could stop asking too soon.
        "panels": [
            panel_for(*PRODUCT, run.ours),
            panel_for(run.baseline.name, run.baseline.description, run.theirs),
        ],
    }
    return render(request, "lab/_board.html" if polling else "lab/run.html", context)


def _menu(request: HttpRequest, refusal: str = "", status: int = HTTPStatus.OK) -> HttpResponse:
    context = {"scenarios": SCENARIOS, "baseline": runs.configured_baseline(), "refusal": refusal}
    return render(request, "lab/index.html", context, status=status)
