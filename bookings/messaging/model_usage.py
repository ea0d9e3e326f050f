"""Counts the language model's calls and tokens."""

import logging

from django.db import DatabaseError, transaction

from bookings.models import ModelCall

logger = logging.getLogger(__name__)

MAX_TOKENS = 2**31 - 1


def count_call(input_tokens: int | None, output_tokens: int | None) -> None:
    """Ignores absurd counts and database errors: neither should cost the traveler a reply."""
    counts = (input_tokens, output_tokens)
    if not all(count is not None and 0 <= count <= MAX_TOKENS for count in counts):
        input_tokens = output_tokens = None
    try:
        with transaction.atomic():
            ModelCall.objects.create(input_tokens=input_tokens, output_tokens=output_tokens)
    except DatabaseError as error:
        logger.warning("A call to the model could not be counted: %s", error)
