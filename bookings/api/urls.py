from django.urls import path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from bookings.api.errors import unknown_route
from bookings.api.extras import ExtrasView
from bookings.api.views import BookingViewSet, TravelerViewSet

app_name = "api"

router = SimpleRouter()
router.register("bookings", BookingViewSet)
router.register("travelers", TravelerViewSet)

urlpatterns = [
    *router.urls,
    path("bookings/<uuid:pk>/extras/", ExtrasView.as_view(), name="booking-extras"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    re_path("", unknown_route),
]
