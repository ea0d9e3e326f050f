"""The shape of an export, from which its JSON Schema is generated."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from audit.evidence.errors import EvidenceError

FORMAT = "travelagent-evidence"
CHECKPOINT_FORMAT = "travelagent-checkpoint"
SCHEMA_VERSION = 1
POLICY_CHAIN = "policy"

T = TypeVar("T")
Many = Annotated[list[T], Field(fail_fast=True)]
# JSON can spell a lone surrogate, which has no canonical form to hash.
Text = Annotated[str, AfterValidator(lambda text: text.encode().decode())]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
PublicKey = Annotated[Digest, Field(description="An Ed25519 public key.")]
SignatureValue = Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")]
Salt = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Day = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]
Instant = Annotated[
    str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{6}Z$")
]
Count = Annotated[int, Field(ge=1, lt=2**53)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", use_attribute_docstrings=True)


class Range(Part):
    """This export's place among the bookings opened between two days, both included."""

    first_day: Day
    last_day: Day
    time_zone: Text
    position: Count
    count: Count


class Download(Part):
    id: Text
    """Also recorded on the `exports` chain. The bookings of a date range share it."""
    at: Instant
    by: Count
    """The id of the person who asked for it."""
    range: Range | None


class System(Part):
    """The deployment at the time of the export."""

    name: Text
    version: Text
    provider: Text
    deployer: Text
    purpose: Text
    risk: Text
    simulated: bool
    """Whether its suppliers were the sandbox's."""


class Head(Part):
    """The last event."""

    seq: Count
    hash: Digest


class Header(Part):
    """What is left of an event without its contents."""

    seq: Count
    type: Text
    at: Instant
    commitment: Digest
    """The digest of the salt and the payload."""
    previous: Digest
    hash: Digest


class Event(Header):
    payload: dict[str, Any] | None
    """Null, with the salt, if and only if a `chain.erased` event follows."""
    salt: Salt | None


class Checkpoint(Part):
    """A signed Merkle root over the heads of `size` chains."""

    number: Count
    at: Instant
    size: Count
    root: Digest
    previous: Digest
    """The digest of the checkpoint before this one."""
    key: PublicKey
    signature: SignatureValue


class Seal(Part):
    """The proof that a checkpoint covers the chain up to event `seq`, whose hash is `head`."""

    seq: Count
    head: Digest
    position: Annotated[int, Field(ge=0, lt=2**53)]
    path: Many[Digest]
    checkpoint: Checkpoint


class Policy(Part):
    """A `policy.published` event of the `policy` chain, linked to the next seal of that chain."""

    event: Event
    following: Many[Header]
    seal: Seal


class Entry(Part):
    """An event's payload, with the number, type and time of the event."""

    model_config = ConfigDict(extra="allow")

    event: Count
    event_type: Text
    at: Instant


class Report(Part):
    """The events, sorted by subject. A verifier derives this again, and compares."""

    traveler: Any
    final_state: Any
    disclosures: Many[Entry]
    """Each notice that this is an AI system, as shown."""
    request: Any
    """The typed request, as last understood."""
    readers: Many[Entry]
    """What read each message: the built-in parser or a model."""
    writers: Many[Any]
    """The models that wrote any text shown."""
    policy_versions: Many[Any]
    nodes: Many[Entry]
    """Each decision, with its input, rule and verdict."""
    quotes: Many[Entry]
    consents: Many[Entry]
    approvals: Many[Entry]
    writes: Many[Entry]
    compensations: Many[Entry]
    cases: Many[Entry]
    messages: Many[Entry]
    """`generated` is true of text that a model wrote."""
    emails: Many[Entry]
    erasures: Many[Entry]


class Signature(Part):
    key: PublicKey
    parts: dict[str, Digest]
    """A digest of each signed part of the export."""
    value: SignatureValue


class Export(Part):
    """One audit chain and its proofs. A date range is a sequence of these, one a line."""

    model_config = ConfigDict(title="travelagent evidence export")

    format: Literal["travelagent-evidence"]
    schema_version: Literal[1]
    export: Download
    system: System
    chain: Text
    head: Head
    report: Report
    events: Many[Event]
    seals: Many[Seal]
    policies: Many[Policy]
    """The policy versions that the verdicts name."""
    as_of: Checkpoint
    """The latest checkpoint before the events were read."""
    signature: Signature


class SealedHead(Part):
    chain: Text
    seq: Count
    head: Digest


class CheckpointFile(Part):
    """A checkpoint as it is kept outside the database."""

    format: Literal["travelagent-checkpoint"]
    schema_version: Literal[1]
    checkpoint: Checkpoint
    heads: Annotated[Many[SealedHead], Field(min_length=1)]


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Export.model_json_schema()}


def check_shape(document: Any, model: type[Part]) -> None:
    try:
        model.model_validate(document)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        problem = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise EvidenceError(_place(first["loc"]), f"does not fit the schema. {problem}.") from None


def _place(location: tuple[int | str, ...]) -> str:
    match location:
        case ("events", int(index)):
            return f"event {index + 1}"
        case ("events", int(index), *rest):
            return f"event {index + 1}, {_place(tuple(rest))}"
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in location)
    return "".join(steps).removeprefix(".") or "the file"
