"""Celery."""

from datetime import timedelta

from travelagent.settings.company import AUDIT_SEAL_INTERVAL
from travelagent.settings.environment import env, seconds
from travelagent.settings.site import REDIS_URL, VERIFIED_REDIS_URL

SWEEP_INTERVAL = seconds("SWEEP_INTERVAL", 1)
# Workers mostly wait for suppliers, so they are threads. bookings.engine.queues picks the queue.
CONVERSATION_THREADS = env.int("CONVERSATION_THREADS", 100)
SAGA_THREADS = env.int("SAGA_THREADS", 100)
QUEUE_THREADS = {"conversation": CONVERSATION_THREADS, "saga": SAGA_THREADS}

CELERY_BROKER_URL = VERIFIED_REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = (
    {"socket_connect_timeout": 2, "socket_timeout": 5} if REDIS_URL else {"polling_interval": 0.02}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
# A lost message costs only time, so a web request never waits for the broker to come back.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_QUEUES = {name: {"routing_key": name} for name in QUEUE_THREADS}
CELERY_TASK_DEFAULT_QUEUE = "conversation"
# The sweeper wakes rollbacks after their backoff, so it runs on their queue.
CELERY_TASK_ROUTES = {"bookings.tasks.sweep": {"queue": "saga"}}
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    # Reconciliation notes in the database when it last ran, so a restart never skips a day.
    "reconcile": {"task": "bookings.tasks.reconcile", "schedule": timedelta(minutes=10)},
    "sweep": {
        "task": "bookings.tasks.sweep",
        "schedule": SWEEP_INTERVAL,
        "options": {"expires": 10 * SWEEP_INTERVAL.total_seconds()},
    },
    "seal": {
        "task": "audit.tasks.seal",
        "schedule": AUDIT_SEAL_INTERVAL,
        "options": {"expires": AUDIT_SEAL_INTERVAL.total_seconds()},
    },
    "reports": {
        "task": "bookings.tasks.refresh_reports",
        "schedule": timedelta(minutes=1),
        "options": {"expires": 60},
    },
    "forget": {
        "task": "bookings.tasks.forget",
        "schedule": timedelta(hours=1),
        "options": {"expires": 3600},
    },
}
