"""The routes as the demo has them."""

from django.urls import include, path

from travelagent.urls import urlpatterns as product

urlpatterns = [*product, path("lab/", include("bookings.lab.urls"))]
