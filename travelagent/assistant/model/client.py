"""Reading a message with a language model, through any OpenAI-compatible API."""

import hashlib
import json
import os
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from travelagent.assistant import grammar
from travelagent.assistant.dialogue import Context, Dialogue, Reader
from travelagent.assistant.model.form import EXAMPLE, EXAMPLE_MESSAGE, INSTRUCTIONS, Form
from travelagent.assistant.model.reading import FormReading, InventedError
from travelagent.assistant.proposal import Proposal

if TYPE_CHECKING:
    import openai

MAX_OUTPUT_TOKENS = 16_000
"""A reasoning model's thoughts count against this too."""
MAX_REPLY_BYTES = 2**20

_PREAMBLE = (
    {"role": "system", "content": INSTRUCTIONS},
    {"role": "user", "content": EXAMPLE_MESSAGE},
    {"role": "assistant", "content": EXAMPLE.model_dump_json()},
)
_HELD = {"depart_date", "return_date", "check_in", "check_out", "near", "hotel_names", "cost_code"}


@dataclass(frozen=True, kw_only=True)
class Model:
    name: str
    api_key: str = field(repr=False)
    base_url: str | None = None
    timeout: float = 20.0
    reasoning_effort: str | None = None
    """Sent only if it is set, since models that do not reason refuse it."""
    meter: Callable[[int | None, int | None], None] | None = field(default=None, repr=False)
    """Called with the input and output tokens of each reading, even one that is never used."""

    def propose(
        self, text: str, dialogue: Dialogue, context: Context, *, fallback: Proposal
    ) -> tuple[Proposal, Reader]:
        """One call, never repeated. If the `fallback` is returned, the reader says why."""
        proposal, reader = self._read(text, dialogue, context)
        if self.meter:
            self.meter(reader.input_tokens, reader.output_tokens)
        if proposal is None:
            return fallback, reader
        # The grammar finds the questions, which are answered from the record.
        return proposal.replace(question=fallback.question, language=fallback.language), reader

    def _read(
        self, text: str, dialogue: Dialogue, context: Context
    ) -> tuple[Proposal | None, Reader]:
        reader = Reader(prompt_hash=prompt_hash())
        try:
            completion = self._complete(text, dialogue)
            reader, message = _metered(reader, completion), completion.choices[0].message
        # A compatible server can answer anything, and the SDK raises whatever that leads to:
        # an HTML page becomes an AttributeError. None of it may stop the traveler.
        except Exception as error:
            reader = _metered(reader, getattr(error, "completion", None))
            return None, reader.replace(fallback=describe_failure(error))
        if message.parsed is None:
            return None, reader.replace(fallback="refusal" if message.refusal else "invalid reply")
        tokens = grammar.tokenize(text, dialogue.language)
        grammar.find_values(tokens, dialogue, context)
        reading = FormReading(message.parsed, tokens, context.currency)
        try:
            proposal = reading.proposal()
        except InventedError:
            return None, reader.replace(fallback="invented words")
        name = str(completion.model or self.name)
        version = str(completion.system_fingerprint or name)
        return proposal, reader.replace(name=name, version=version, dropped=tuple(reading.failed))

    @property
    def options(self) -> dict[str, Any]:
        """A model that does not reason refuses the parameter, so it is sent only if it is set."""
        return {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}

    def connect(self) -> "openai.OpenAI":
        import openai  # The import takes most of a second, so it is done only when needed.

        from travelagent.outbound.client import BoundedClient

        return openai.OpenAI(
            # A local server needs no key, but the SDK refuses to start without one.
            api_key=self.api_key or "none",
            base_url=self.base_url,
            timeout=self.timeout,
            max_retries=0,
            http_client=BoundedClient(  # type: ignore[arg-type]
                max_reply_bytes=MAX_REPLY_BYTES,
                follow_redirects=True,
                verify=_trusted_certificates(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR")),
            ),
        )

    def _complete(self, text: str, dialogue: Dialogue) -> Any:
        messages: Any = [*_PREAMBLE, *_so_far(dialogue), {"role": "user", "content": text}]
        with self.connect() as client:
            return client.chat.completions.parse(
                model=self.name,
                messages=messages,
                response_format=Form,
                max_completion_tokens=MAX_OUTPUT_TOKENS,
                **self.options,
            )


def _so_far(dialogue: Dialogue) -> list[dict[str, str]]:
    """What the traveler has said of the trip, and the open question. Nothing from the profile."""
    request = dialogue.request
    held = request.model_dump(mode="json", include=_HELD, exclude_defaults=True)
    if request.origin and not dialogue.origin_assumed:
        held["origin"] = request.origin.city
    if cities := [visit.name for visit in dialogue.visits]:
        held["destinations"] = cities
    lines = [f"Held so far: {json.dumps(held, ensure_ascii=False)}"] if held else []
    lines += [dialogue.question.text] if dialogue.question else []
    return [{"role": "assistant", "content": "\n".join(lines)}] if lines else []


def _metered(reader: Reader, completion: Any) -> Reader:
    """A reply that was cut short is billed like any other."""
    usage = getattr(completion, "usage", None)
    counts = [getattr(usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
    if not all(isinstance(count, int) for count in counts):
        return reader
    return reader.replace(input_tokens=counts[0], output_tokens=counts[1])


@cache
def _trusted_certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """Trusts the named certificates, or else the public ones plus the system's own store."""
    import httpx

    context = httpx.create_ssl_context()
    if not (file or folder):
        context.load_default_certs()
    return context


@cache
def prompt_hash() -> str:
    """A hash of everything that the model is told, apart from the conversation."""
    prompt = json.dumps([_PREAMBLE, Form.model_json_schema()], sort_keys=True)
    return hashlib.sha256(prompt.encode()).hexdigest()


def describe_failure(error: Exception) -> str:
    import openai

    from travelagent.outbound.client import ReplyTooLargeError

    match error:
        case Exception(__cause__=ReplyTooLargeError()):
            return "invalid reply"
        case openai.APITimeoutError():
            return "time-out"
        case openai.APIConnectionError():
            return "unreachable"
        case openai.RateLimitError():
            return "rate limit"
        case openai.APIStatusError():
            return f"HTTP {error.status_code}"
        case openai.LengthFinishReasonError():
            return "cut at the token limit"
        case openai.ContentFilterFinishReasonError():
            return "refusal"
        case _:
            return "invalid reply"
