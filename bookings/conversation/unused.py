"""Keeps and reports the words that nothing was made of, which may reveal health or religion."""

from collections.abc import Sequence

from bookings.engine.unit_of_work import audit
from bookings.messaging.replies import say
from bookings.models import Booking, Message
from bookings.models.speech import ReplyPart
from travelagent.assistant.languages import plain

MAX_QUOTED = 5
"""In one reply. The page and the API list them all."""


def report(booking: Booking, words: Sequence[str]) -> None:
    """They are kept whatever becomes of the rest of their message."""
    if words:
        kept = tuple(dict.fromkeys([*booking.dialogue.unused, *words]))
        booking.dialogue = booking.dialogue.replace(unused=kept)
        say(booking, "not_used", words=words[:MAX_QUOTED], more=len(words[MAX_QUOTED:]))


def repeats_earlier_words(booking: Booking, text: str) -> bool:
    earlier = [*booking.dialogue.unused, *(remark.words for remark in booking.remarks)]
    return any(plain(words) in plain(text) for words in earlier)


def make_personal(booking: Booking, message: Message, words: Sequence[str] = ()) -> None:
    """Hides the whole message from approvers and companions, and marks it for erasure."""
    message.parts = (ReplyPart(text=message.text, personal=True),)
    message.save(update_fields=["parts"])
    audit(
        booking,
        "message.personal",
        "The message has words that were not used, so only those who book the trip may read it",
        text=message.text,
        unused=list(words),
        travelers=[person.pk for person in booking.party],
    )
