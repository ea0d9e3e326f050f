"""The Celery application. The database holds the workflow; Celery only wakes it."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelagent.settings")

app = Celery("travelagent")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
