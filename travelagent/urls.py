"""Every route. The apps are named by string, since nothing here may import them."""

from django.conf import settings
from django.contrib import admin
from django.urls import include, path

handler400 = "bookings.api.failures.bad_request"
handler403 = "bookings.api.failures.permission_denied"
handler404 = "bookings.api.failures.not_found"
handler500 = "bookings.api.failures.server_error"

urlpatterns = [
    path("", include("bookings.web.urls")),
    path("api/v1/", include("bookings.api.urls")),
    path("webhooks/", include("bookings.webhooks.urls")),
    path("audit/", include("audit.urls")),
    path("policy/", include("policy.urls")),
    path("accounts/", include("travelagent.accounts.urls")),
    path("admin/", admin.site.urls),
]

if settings.DEMO:
    urlpatterns.append(path("lab/", include("bookings.lab.urls")))
