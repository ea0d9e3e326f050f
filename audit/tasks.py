from celery import shared_task

from audit.sealing import seal_all


@shared_task
def seal() -> None:
    seal_all()
