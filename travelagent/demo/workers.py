"""A real Celery worker and beat, as threads of this process."""

import threading

from celery.beat import Scheduler, Service
from celery.worker import WorkController

from travelagent.celery import app

CONCURRENCY = 16


def start() -> None:
    # Threads other than this one would otherwise each get a Celery app with no settings.
    app.set_default()
    app.loader.import_default_modules()
    worker = WorkController(
        app=app,
        pool_cls="threads",
        concurrency=CONCURRENCY,
        # On the memory transport, a worker that has filled its prefetch dozes for two seconds.
        prefetch_multiplier=0,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    beat = Service(app=app, scheduler_cls=Scheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
