"""What the reliability benchmark asks of each booking's evidence."""

from collections import Counter

from jsonschema.validators import validator_for

from audit.evidence.errors import EvidenceError
from audit.evidence.schema import json_schema
from audit.evidence.verifier import verify
from audit.keys import read_signer
from bookings.replay import Replay, standing_after


def download(world, trip):
    response = world.client("compliance").get(f"/api/v1/bookings/{trip.id}/audit/")
    assert response.status_code == 200, response.content
    return response.json()


class EvidenceCheck:
    def __init__(self):
        schema = json_schema()
        self.validator = validator_for(schema)(schema)
        self.bookings = self.sound = 0
        self.replayed = Counter()
        self.faults = []

    def inspect(self, name, world, trip):
        faults = list(self.faults_of(download(world, trip), trip))
        self.bookings += 1
        self.sound += not faults
        self.faults += [f"{name}: {fault}" for fault in faults]

    def faults_of(self, export, trip):
        yield from (
            f"not valid at {error.json_path}" for error in self.validator.iter_errors(export)
        )
        try:
            verify([export], public_keys=[read_signer().key])
        except EvidenceError as error:
            yield f"not verified: {error}"
        replay = Replay()
        replay.add(export)
        self.replayed += replay.replayed
        yield from (f"differs: {difference}" for difference in replay.differences)
        yield from (f"not replayed: {obstacle}" for obstacle in replay.skipped)
        if not replay.replayed:
            yield "nothing was replayed"
        if (told := told_by(export)) != (held := held_by(trip.row)):
            yield f"the events end at {told}, and the database at {held}"

    def __str__(self):
        tally = ", ".join(f"{name} {count:,}" for name, count in self.replayed.items())
        headline = (
            f"Evidence: {self.sound}/{self.bookings} bookings export, validate, verify and replay "
            f"to the same verdicts. Decisions replayed: {self.replayed.total():,} ({tally})."
        )
        return "\n".join([headline, *(f"Evidence, {fault}" for fault in self.faults)])


def told_by(export):
    standing = standing_after(export["events"])
    return (
        standing["state"],
        standing["quote"] and standing["quote"]["digest"],
        sorted(
            (reservation["reference"], reservation["status"])
            for reservation in standing["reservations"]
        ),
        len(standing["steps_in_doubt"]),
        len(standing["open_cases"]),
    )


def held_by(booking):
    reservations = booking.all_reservations()
    return (
        booking.state,
        booking.quote and booking.quote.digest,
        sorted(
            (reservation.record.reference, reservation.status)
            for reservation in reservations
            if reservation.record
        ),
        sum(reservation.is_in_doubt for reservation in reservations),
        booking.cases.filter(closed_at=None).count(),
    )
