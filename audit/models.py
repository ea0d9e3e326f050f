"""Events, seals and checkpoints are append-only. Triggers in migration 0002 enforce that."""

import json
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from audit.evidence.hashing import ERASURE, GENESIS, PARTIAL_ERASURE, timestamp

NAMING = ("booking.opened", "party.named")
"""The events that say whose trip it is."""
BOOKING_PREFIX = "booking:"
EXPORTS_CHAIN = "exports"
KEYS_CHAIN = "keys"


class ChainQuerySet(models.QuerySet["Chain"]):
    def bookings(self) -> Self:
        return self.filter(name__startswith=BOOKING_PREFIX)

    def locked(self, *, skip_locked: bool = False) -> Self:
        return self.select_for_update(no_key=True, skip_locked=skip_locked)


class Chain(models.Model):
    """A chain's head, which appends lock, and its search fields. This row is not evidence."""

    name = models.CharField(primary_key=True, max_length=80)
    length = models.PositiveIntegerField("events", default=0)
    head = models.CharField(max_length=64, default=GENESIS)
    is_sealed = models.BooleanField(default=True)
    opened_at = models.DateTimeField("opened", default=timezone.now, db_index=True)

    # Not a foreign key: a chain outlives its traveler's account.
    traveler_id = models.BigIntegerField(null=True, blank=True)
    traveler_name = models.TextField("traveler", blank=True)
    state = models.TextField(blank=True)
    references = models.TextField(blank=True, help_text="The suppliers', one a line.")
    erased_at = models.DateTimeField(null=True, blank=True)

    objects = ChainQuerySet.as_manager()

    class Meta:
        verbose_name = "audit trail"
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["name"], condition=models.Q(is_sealed=False), name="unsealed"),
        ]

    def __str__(self) -> str:
        return self.name.replace(":", " ").capitalize()

    @property
    def is_booking(self) -> bool:
        return self.name.startswith(BOOKING_PREFIX)

    def advance(self, event: "Event", payload: dict[str, Any]) -> None:
        self.length, self.head, self.is_sealed = event.seq, event.hash, False
        if event.type in NAMING and isinstance(payload.get("traveler"), dict):
            self._name(payload["traveler"])
            self.state = self.state or _line(payload.get("state"))
        elif event.type == PARTIAL_ERASURE:
            for copy in payload["remains"]:
                named = copy["payload"].get("traveler") if copy["type"] in NAMING else None
                if named and named.get("id") == self.traveler_id:
                    self._name(named)
        elif event.type == "state.changed":
            self.state = _line(payload.get("to"))
        elif event.type == ERASURE:
            self.traveler_id, self.traveler_name, self.references = None, "", ""
            self.erased_at = event.at
        elif reference := _line(payload.get("reference")):
            self.references = "\n".join(dict.fromkeys([*self.references.splitlines(), reference]))

    def _name(self, traveler: dict[str, Any]) -> None:
        self.traveler_id = traveler.get("id") if type(traveler.get("id")) is int else None
        self.traveler_name = _line(traveler.get("name"))


class Companion(models.Model):
    """A booking's traveler other than the first. Used for searching, and not as evidence."""

    chain = models.ForeignKey(Chain, models.CASCADE, related_name="companions")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.TextField(help_text="As it was when they joined the trip.")

    class Meta:
        default_permissions = []
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    chain = models.ForeignKey(Chain, models.PROTECT, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    type = models.CharField(max_length=80)
    at = models.DateTimeField()
    commitment = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    # Erasure empties these two, which is the one update that the triggers allow. The payload is
    # kept as the text that was hashed, since jsonb refuses NULs and rewrites numbers.
    content = models.TextField(blank=True)
    salt = models.CharField(max_length=32, blank=True)

    class Meta:
        default_permissions = []
        ordering = ["chain_id", "seq"]
        constraints = [
            models.UniqueConstraint(fields=["chain", "seq"], name="chains_never_fork"),
        ]

    def __str__(self) -> str:
        return f"{self.chain_id} #{self.seq} {self.type}"

    @property
    def payload(self) -> dict[str, Any] | None:
        """None once erased."""
        if not self.content:
            return None
        try:
            payload = json.loads(self.content)
        except ValueError:
            payload = None
        # A tampered row must still reach the verifier, which will report it.
        return payload if isinstance(payload, dict) else {"unreadable": self.content}

    def as_json(self, *, previous: str) -> dict[str, Any]:
        return {
            "seq": self.seq,
            "type": self.type,
            "at": timestamp(self.at),
            "payload": self.payload,
            "salt": self.salt or None,
            "commitment": self.commitment,
            "previous": previous,
            "hash": self.hash,
        }


class Checkpoint(models.Model):
    """A signed Merkle root over the heads of the chains that grew since the last one."""

    number = models.PositiveIntegerField(primary_key=True)
    at = models.DateTimeField()
    size = models.PositiveIntegerField("chains")
    root = models.CharField(max_length=64)
    previous = models.CharField(max_length=64)
    key = models.CharField(max_length=64)
    signature = models.CharField(max_length=128)

    class Meta:
        default_permissions = ["view"]
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Checkpoint {self.number}"

    def as_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "at": timestamp(self.at),
            "size": self.size,
            "root": self.root,
            "previous": self.previous,
            "key": self.key,
            "signature": self.signature,
        }


class AdoptedKey(models.Model):
    """A public key of this deployment. Only the last may sign."""

    number = models.PositiveIntegerField(primary_key=True)
    key = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = []
        ordering = ["number"]

    def __str__(self) -> str:
        return self.key


class Seal(models.Model):
    """The proof that a checkpoint covers one chain up to one event."""

    checkpoint = models.ForeignKey(Checkpoint, models.PROTECT, related_name="seals")
    chain = models.ForeignKey(Chain, models.PROTECT, related_name="seals", db_index=False)
    seq = models.PositiveIntegerField()
    head = models.CharField(max_length=64)
    position = models.PositiveIntegerField()
    path = models.JSONField()

    class Meta:
        default_permissions = []
        ordering = ["chain_id", "seq", "checkpoint_id"]
        indexes = [models.Index(fields=["chain", "seq"], name="seals_by_chain")]

    def __str__(self) -> str:
        return f"{self.chain_id} #{self.seq} in checkpoint {self.checkpoint_id}"

    def as_json(self) -> dict[str, Any]:
        return {
            "seq": self.seq,
            "head": self.head,
            "position": self.position,
            "path": self.path,
            "checkpoint": self.checkpoint.as_json(),
        }


def _line(value: object) -> str:
    """One line of text that PostgreSQL can store."""
    return " ".join(value.replace("\0", "").split()) if isinstance(value, str) else ""
