"""Logs at start-up anything that would stop this process signing or copying checkpoints."""

import logging
import tempfile
from typing import Any

from django.db import DatabaseError

from audit.adoption import current_signer
from audit.keys import AuditKeyError
from audit.publishing import checkpoint_folder

logger = logging.getLogger(__name__)


def check_key(**kwargs: Any) -> None:
    try:
        current_signer()
    except AuditKeyError as error:
        logger.error("%s", error)
    except DatabaseError:
        logger.warning("The audit key was not checked: the database is down, or not migrated.")


def check_checkpoint_folder(**kwargs: Any) -> None:
    folder = checkpoint_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        logger.error(
            "Checkpoints cannot be copied to %s: %s. Set AUDIT_CHECKPOINT_DIR to a folder that "
            "this process can write to.",
            folder,
            error.strerror,
        )
