"""Opens a Case for a ticket or a room that the agent cannot cancel or change."""

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile, islice

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.cases.deadlines import void_deadline
from bookings.cases.lifecycle import add_to_case, close_case, open_case
from bookings.core.errors import InvalidInputError
from bookings.core.states import CaseKind, State
from bookings.decisions.snapshot import BOUGHT
from bookings.engine.unit_of_work import audit
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking, Button, Case, Message, Reservation
from bookings.models.cases import Wish
from bookings.saga.desk_cancellations import open_requests
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.locales import Text, as_company

ACTION = "ask_desk"
MAX_NOTE_LENGTH = 1000
OPEN_IN = (State.CONFIRMED, State.CHANGING, State.INCOMPLETE, State.SETTLED)
_LABELS = {
    Wish.CANCEL: "Ask the travel desk to cancel it",
    Wish.CHANGE: "Ask the travel desk to change it",
}
_AMOUNT = re.compile(r"[0-9]{1,12}(\.[0-9]{1,3})?")


def requestable_parts(booking: Booking, known: Sequence[Reservation] = ()) -> list[Reservation]:
    """`known` saves reading its reservations again."""
    parts = (known or booking.all_reservations()) if booking.state in OPEN_IN else []
    return [part for part in parts if part.offer and part.quote_id and part.status in BOUGHT]


def offer(
    booking: Booking, topic: str, wish: Wish, parts: Collection[Reservation], **context: object
) -> None:
    """Give the reply `topic`, which says what cannot be done, with the offer of a Case for it."""
    standing = [part for part in requestable_parts(booking) if part in parts]
    alike = (case for case in open_requests(booking) if case.wish == wish)
    asked = [case for case in alike if case.reservation in standing]
    offered = [part for part in standing if all(case.reservation != part for case in asked)]
    argument = " ".join([wish, *(str(part.pk) for part in offered)])
    is_party = len(booking.party) > 1
    say(
        booking,
        topic,
        wish=wish,
        asked=asked,
        offered=[(part, void_deadline(part)) for part in offered],
        offered_names=[f"{part} ({part.traveler})" if is_party else part for part in offered],
        buttons=[Button(label=_LABELS[wish], action=ACTION, argument=argument)] if offered else [],
        **context,
    )


def read_offer(button: Button) -> tuple[Wish, list[int]]:
    """What the button asks for, and of which reservations."""
    wish, *ids = button.argument.split()
    return Wish(wish), [int(part_id) for part_id in ids]


def earlier_offer(booking: Booking, message: Message) -> Button | None:
    """The button that a second click meant. The first click has already closed it."""
    if message.text not in _LABELS.values():
        return None
    offers = (button for reply in _recent(booking) for button in reply.buttons)
    return next((button for button in offers if button.label == message.text), None)


def take_offer(booking: Booking, button: Button) -> None:
    wish, ids = read_offer(button)
    parts = [part for part in requestable_parts(booking) if part.pk in ids]
    if not parts:
        say(booking, "cannot_cancel" if wish is Wish.CANCEL else "cannot_change")
        return
    ask(booking, parts, wish, words=words_before(booking, button))


def words_before(booking: Booking, button: Button) -> str:
    """The traveler's message that led to the button. It tells the desk what to change."""
    since = dropwhile(lambda reply: button not in reply.buttons, _recent(booking))
    before = islice((said for said in since if said.topic != "change_asked"), 1, 2)
    words = next((said.text for said in before if said.speaker == Message.Speaker.USER), "")
    return Truncator(" ".join(words.split())).chars(MAX_NOTE_LENGTH)


def ask(
    booking: Booking,
    parts: Sequence[Reservation],
    wish: Wish,
    *,
    words: str = "",
    by: User | None = None,
) -> None:
    """A reservation has one open request. Asking again adds to it whatever is new."""
    earlier = {case.reservation_id: case for case in open_requests(booking)}
    requests = []
    for part in parts:
        if case := earlier.get(part.pk):
            _add_to(case, wish, words, by)
        else:
            case = open_case(booking, CaseKind.REQUEST, reservation=part, wish=wish, note=words)
        requests.append(case)
    ids = [part.pk for part in parts]
    audit(booking, "desk.asked", f"Asked the travel desk to {wish}", actor=by, parts=ids)
    people = {part.traveler_id for part in parts} if wish is Wish.CANCEL else set()
    going = {case.reservation_id for case in open_requests(booking) if case.wish == Wish.CANCEL}
    theirs = (part for part in requestable_parts(booking) if part.traveler_id in people)
    staying = [part for part in theirs if part.pk not in going]
    message = say(booking, "desk_asked", requests=requests, staying=staying)
    if any(part.pk not in earlier for part in parts):
        _email(booking, message, gettext_lazy("the travel desk has your request"))


def answer(booking: Booking, case: Case, *, by: User, text: str) -> None:
    """Close the request. The record is read again, since the desk may have changed it."""
    part = case.reservation
    if part and part.record and part.is_live:
        part.reread = part.record.id
    close_case(case, text, actor=by, tell=False)
    message = say(booking, "desk_answered" if part else "personal_answer", case=case, answer=text)
    _email(booking, message, gettext_lazy("the travel desk has answered"))


def record_refund(case: Case, text: str) -> None:
    """Keep the desk's figure for the saga, which waits for the supplier's record to agree."""
    part = case.reservation
    assert part is not None
    assert part.record is not None
    paid = part.record.amount
    refund = Money.of(text, paid.currency) if _AMOUNT.fullmatch(text) else None
    if refund is None or paid < refund:
        problem = _("Give a number from 0 to %(most)s, in %(currency)s, with no symbol or comma.")
        details = {"most": paid.amount, "currency": paid.currency}
        raise InvalidInputError("bad_amount", problem % details)
    case.refund = refund
    case.save(update_fields=["refund"])
    part.reread = part.record.id


def _recent(booking: Booking) -> list[Message]:
    """Recent messages, newest first, less the notices that would split a reply off."""
    return list(booking.messages.exclude(topic__in=["masked", "not_used"]).reverse()[:20])


def _add_to(case: Case, wish: Wish, words: str, by: User | None) -> None:
    news = [f"They now ask the desk to {wish} it instead."] if wish != case.wish else []
    if words and words not in case.summary and len(case.summary) < 5 * MAX_NOTE_LENGTH:
        news.append(f"They added: “{words}”")
    if news:
        case.wish = wish
        case.save(update_fields=["wish"])
        add_to_case(case, " ".join(news), actor=by)


@as_company()
def _email(booking: Booking, message: Message, subject: Text) -> None:
    notices.send(booking, message, subject=str(subject), link_label=_("See the trip"))
