from importlib.resources import files

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """Public, since whoever receives an export may have no account here."""
    published = files("audit.evidence") / "export-1.schema.json"
    return HttpResponse(published.read_bytes(), content_type="application/schema+json")
