from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

app_name = "bookings"
urlpatterns = [
    path("", page, name="trips"),
    path("trips/<uuid:booking_id>/", page, name="trip"),
    path("trips/<uuid:booking_id>/approval/", page, name="approval"),
]
