"""Counts the language model's calls and tokens."""

import logging

from django.db import DatabaseError, transaction

from bookings.models import ModelCall

logger = logging.getLogger(__name__)

MAX_TOKENS = 2**31 - 1


def count_call(input_tokens: int | None, output_tokens: int | None) -> None:
    """A compatible server can report anything, and no count is worth a traveler's reply."""
    if not all(e is not None and 0 <= e <= MAX_TOKENS for e in (input_tokens, output_tokens)):
        input_tokens = output_tokens = None
    try:
        with transaction.atomic():
            ModelCall.objects.create(input_tokens=input_tokens, output_tokens=output_tokens)
    except DatabaseError as error:
        logger.warning("A call to the model could not be counted: %s", error)
