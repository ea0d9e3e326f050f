"""The judge's checks of what follows a disruption."""

from datetime import date, timedelta

from tests.proofs.ledger import BOUGHT, has_seats, on_the_card, spent


def problems_are_shown(trial):
    """Whatever has become of its Case, and for as long as no other ticket has taken its place."""
    story = trial.story
    given_up = story.cancelled | story.released
    shown = {problem["traveler"] for problem in trial.booking["problems"]}
    for part in trial.booking["reservations"] if trial.state == "confirmed" else ():
        is_lost = part["status"] == "ticketed" and part["seats"] == "none"
        if is_lost and part["reference"] not in given_up and part["traveler"] not in shown:
            yield f"no problem is shown for {part['reference']}, which has no seat"


def first_remedy_gets_there(trial):
    if not trial.story.took_first_remedy or trial.booking["open_cases"] or trial.story.accepted:
        return
    for problem in trial.booking["problems"]:
        yield f"stranded after the first remedy: {problem['text']}"
    for person in trial.booking["travelers"]:
        theirs = [
            part
            for part in trial.having(BOUGHT)
            if trial.owners.get(part["reference"]) == person["id"]
        ]
        for finding in _obstacles(theirs, trial.story):
            yield f"stranded after the first remedy: {finding}"
    if trial.card and on_the_card(trial.records) != spent(trial.records):
        yield "after the first remedy, the card does not match the suppliers' ledger"


def _obstacles(parts, story):
    """By the ledger alone, which has each flight's local departure and each room's nights."""
    replaced = {new.reference for new in story.replacements if not new.is_exchange}
    tickets = [part for part in parts if "flights" in part]
    tickets = [ticket for ticket in tickets if ticket["reference"] not in replaced] or tickets
    for ticket in tickets:
        days = [flight.split()[1][:10] for flight in ticket["flights"]]
        if not has_seats(ticket):
            yield f"{ticket['reference']} has no seat"
        if days != sorted(days):
            yield f"the flights of {ticket['reference']} are out of order"
    rooms = [part for part in parts if "check_in" in part]
    chose_nights = any(
        new.part.nights for change in story.changes[:-1] for new in change.replacements
    )
    if rooms and len(tickets) == 1 and not (chose_nights or story.cancellations):
        # The last flight may leave a day after the journey home began.
        last_night = str(date.fromisoformat(max(days)) - timedelta(days=2))
        if max(room["check_out"] for room in rooms) <= last_night:
            yield f"there is no room for the night of {last_night}"
