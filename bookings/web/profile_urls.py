from django.urls import path

from bookings.web.views import home, profile

urlpatterns = [
    path("", profile.edit, name="profile"),
    path("<int:pk>/", profile.edit, name="profile_of"),
    path("arrangers/", profile.name_arranger, name="name_arranger"),
    path("arrangers/<int:pk>/remove/", profile.remove_arranger, name="remove_arranger"),
    path("guests/new/", profile.add_guest, name="new_guest"),
    path("guests/<int:pk>/remove/", profile.remove_guest, name="remove_guest"),
    path("travelers/", home.find_travelers, name="find_travelers"),
    path("data/", profile.download, name="own_data"),
]
