"""What every wire format has in common: requests, replies and routes."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, to_json

from travelagent.sandbox.faults import GENERICALLY_REFUSED, Context, Kind, Operation
from travelagent.sandbox.refusals import Reason, RefusedError, internal_error

MAX_BODY_BYTES = 256 * 1024
CREDENTIALS = ("authorization", "x-api-key")

Json = dict[str, Any]
Email = Annotated[str, Field(max_length=254, pattern=r"^[^@\s]+@[^@\s]+\.[^@\s]+$")]
DocumentNumber = Annotated[str, Field(min_length=1, exclude=True, repr=False)]
"""Validated but never stored: someone may have typed a real number into the demo."""


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    path: str
    query: str
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes

    @property
    def bearer(self) -> str:
        scheme, _, key = self.headers.get("authorization", "").partition(" ")
        return key.strip() if scheme.lower() == "bearer" else ""

    def without_credentials(self) -> "Request":
        """For storing: someone may have pointed a real key at the sandbox."""
        kept = {name: text for name, text in self.headers.items() if name not in CREDENTIALS}
        return replace(self, headers=kept)


@dataclass(slots=True)
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    on_delivery: Callable[[], object] | None = None
    """Called when a delayed reply is finally sent."""

    @classmethod
    def json(cls, status: int, payload: object, headers: dict[str, str] | None = None) -> "Reply":
        return cls(
            status, to_json(payload), {"Content-Type": "application/json", **(headers or {})}
        )


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    pattern: str
    """Its groups are passed to the handler, after the request and the context."""
    operation: Operation | Callable[[Request], Operation]
    handler: Callable[..., Reply]


@dataclass(frozen=True, slots=True)
class Call:
    """A request that has been matched to a route."""

    request: Request
    operation: Operation
    handler: Callable[..., Reply]
    arguments: tuple[str, ...]


class Parameters(BaseModel):
    """A part of a request. Whatever it does not declare is refused."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Camel(Parameters):
    model_config = ConfigDict(alias_generator=to_camel)


P = TypeVar("P", bound=Parameters)


class Api(ABC):
    """One supplier's wire format."""

    prefix: ClassVar[str]
    routes: Sequence[Route]

    @property
    def name(self) -> str:
        return self.prefix.removeprefix("/")

    def serves(self, path: str) -> bool:
        return path.startswith(f"{self.prefix}/")

    @abstractmethod
    def authenticate(self, request: Request) -> None:
        """Raise `RefusedError` unless the request's headers are valid."""

    @abstractmethod
    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply: ...

    def invalid(self, problem: ErrorDetails) -> RefusedError:
        where = "/".join(map(str, problem["loc"]))
        return RefusedError(Reason.INVALID, problem["msg"], field=where or None)

    def route(self, request: Request) -> Call:
        path = request.path.removeprefix(self.prefix)
        for route in self.routes:
            if route.method == request.method and (match := re.fullmatch(route.pattern, path)):
                named = route.operation
                operation = named if isinstance(named, Operation) else named(request)
                return Call(request, operation, route.handler, match.groups())
        message = f"The sandbox does not serve {request.method} {request.path}."
        raise RefusedError(Reason.NOT_FOUND, message, code="unknown_route")

    def perform(self, call: Call, ctx: Context) -> Reply:
        try:
            if ctx.injected(Kind.ERROR):
                raise internal_error()
            if call.operation in GENERICALLY_REFUSED:
                ctx.refuse_if_armed(Reason.INVALID, "The request was refused.")
            return call.handler(call.request, ctx, *call.arguments)
        except RefusedError as refusal:
            return self.error(refusal, call.request, ctx)

    def read_json(self, model: type[P], request: Request) -> P:
        if not request.headers.get("content-type", "").startswith("application/json"):
            raise RefusedError(Reason.INVALID, "The Content-Type must be application/json.")
        try:
            return model.model_validate_json(request.body, strict=True)
        except ValidationError as error:
            raise self.invalid(error.errors()[0]) from None

    def read_query(self, model: type[P], request: Request) -> P:
        return self.read_fields(model, dict(parse_qsl(request.query, keep_blank_values=True)))

    def read_fields(self, model: type[P], fields: Json) -> P:
        try:
            return model.model_validate(fields)
        except ValidationError as error:
            raise self.invalid(error.errors()[0]) from None


def check_key(key: str) -> None:
    if not key:
        raise RefusedError(Reason.UNAUTHORIZED, "No API key was provided.")
    if "invalid" in key:
        raise RefusedError(Reason.UNAUTHORIZED, "The API key is not valid.")
