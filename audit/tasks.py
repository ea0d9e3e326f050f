import logging

from celery import shared_task

from audit.keys import AuditKeyError
from audit.sealing import seal_all

logger = logging.getLogger(__name__)


@shared_task
def seal() -> None:
    try:
        seal_all()
    except AuditKeyError as error:
        logger.error("%s", error)
