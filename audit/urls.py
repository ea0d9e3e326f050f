from django.urls import path

from audit import views

app_name = "audit"
urlpatterns = [path("schema/1.json", views.schema, name="schema")]
