"""The content security policy, with the exceptions that other people's pages need."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase


class ContentPolicyMiddleware(CSPMiddleware):
    """Relaxes the policy by path, since third-party views cannot be decorated."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        for prefix, allowed in settings.CONTENT_SECURITY_POLICY_EXCEPTIONS.items():
            if request.path_info.startswith(prefix):
                parts.update = allowed | (parts.update or {})
        return parts
