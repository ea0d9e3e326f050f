"""The Celery application. The database holds the workflow; Celery only wakes it."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from travelagent import memory
from travelagent.production import refuse_unsafe_start
from travelagent.startup import announce_start

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelagent.settings")

app = Celery("travelagent")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.celeryd_init.connect
def prepare_worker(options: dict[str, Any], **kwargs: Any) -> None:
    """A worker gets the threads of the queues that it serves, unless given --concurrency."""
    refuse_unsafe_start()
    memory.share_one_heap()
    threads = settings.QUEUE_THREADS
    served = options.get("queues") or list(threads)
    if unknown := set(served) - set(threads):
        raise SystemExit(f"The queues are {' and '.join(threads)}, not {', '.join(unknown)}.")
    app.conf.worker_concurrency = options.get("concurrency") or sum(
        threads[queue] for queue in served
    )
    announce_start()


@signals.beat_init.connect
def prepare_beat(**kwargs: Any) -> None:
    refuse_unsafe_start()


@signals.setup_logging.connect
def keep_logging(**kwargs: Any) -> None:
    """Celery leaves logging as Django set it up only if this signal has a receiver."""
