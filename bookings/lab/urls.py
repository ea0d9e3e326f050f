from django.urls import path

from bookings.lab import views

app_name = "lab"

urlpatterns = [
    path("", views.index, name="index"),
    path("<uuid:booking_id>/", views.watch, name="run"),
]
