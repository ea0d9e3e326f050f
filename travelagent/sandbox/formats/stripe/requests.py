"""What Stripe accepts: forms whose keys nest with brackets."""

import re
from typing import Annotated, ClassVar, Literal
from urllib.parse import parse_qsl

from pydantic import BeforeValidator, Field

from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Json, Parameters

MAX_NESTING = 5

Amount = Annotated[int, Field(ge=1, le=99_999_999)]
Metadata = Annotated[
    dict[Annotated[str, Field(max_length=40)], Annotated[str, Field(max_length=500)]],
    Field(max_length=50),
]
Strings = Annotated[
    list[str], BeforeValidator(lambda given: list(given.values()) if type(given) is dict else given)
]


def read_form(text: str) -> Json:
    """`a[b]=1&c[]=2` is `{"a": {"b": "1"}, "c": {"0": "2"}}`."""
    form: Json = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        *parents, last = [name.partition("[")[0], *re.findall(r"\[([^\[\]]*)\]", name)]
        node = form
        for parent in parents:
            node = node.setdefault(parent, {})
            if not isinstance(node, dict) or len(parents) > MAX_NESTING:
                raise RefusedError(Reason.INVALID, "Invalid object", field=parents[0])
        node[last or str(len(node))] = value
    return form


class Expandable(Parameters):
    expandable: ClassVar[str] = "latest_charge"

    expand: Strings = []


class Confirm(Expandable):
    payment_method: str | None = None
    off_session: bool | Literal["one_off", "recurring"] = False
    error_on_requires_action: bool = False
    return_url: str | None = None
    receipt_email: str | None = None
    allowed_payment_method_types: Strings = []


class AutomaticPaymentMethods(Parameters):
    enabled: bool
    allow_redirects: Literal["always", "never"] = "always"


class Create(Confirm):
    amount: Amount
    currency: str = Field(pattern=r"^[A-Za-z]{3}$")
    capture_method: Literal["automatic", "automatic_async", "manual"] = "automatic_async"
    confirm: bool = False
    customer: str | None = None
    description: str | None = Field(default=None, max_length=1_000)
    statement_descriptor_suffix: str | None = Field(default=None, max_length=22)
    automatic_payment_methods: AutomaticPaymentMethods | None = None
    metadata: Metadata = {}


class Capture(Expandable):
    amount_to_capture: Amount | None = None
    metadata: Metadata = {}


class Cancel(Expandable):
    cancellation_reason: (
        Literal["abandoned", "duplicate", "fraudulent", "requested_by_customer"] | None
    ) = None


class CreateRefund(Parameters):
    payment_intent: str
    amount: Amount | None = None
    reason: Literal["duplicate", "fraudulent", "requested_by_customer"] | None = None
    metadata: Metadata = {}


Url = Annotated[str, Field(max_length=5_000, pattern=r"^https?://[!-~]+$")]


class CreateSession(Parameters):
    mode: Literal["setup"]
    allowed_payment_method_types: Strings = []
    currency: str | None = None
    customer_creation: Literal["always", "if_required"] = "if_required"
    client_reference_id: str | None = Field(default=None, max_length=200)
    success_url: Url
    cancel_url: Url | None = None


class RetrieveSession(Expandable):
    expandable = "setup_intent.payment_method"


class ChooseCard(Parameters):
    card: str = ""


Timestamp = Annotated[int, Field(ge=0, le=10**11)]


class Range(Parameters):
    gt: Timestamp | None = None
    gte: Timestamp = 0
    lt: Timestamp = 10**11
    lte: Timestamp | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        """Stripe's filters are in whole seconds, and our rows have microseconds."""
        first = self.gte if self.gt is None else max(self.gte, self.gt + 1)
        beyond = self.lt if self.lte is None else min(self.lt, self.lte + 1)
        return first, beyond - 1e-6


class Page(Expandable):
    expandable = "data.latest_charge"

    limit: int = Field(default=10, ge=1, le=100)
    starting_after: str | None = None
    created: Range = Field(default_factory=Range)


class ListIntents(Page):
    customer: str | None = None


class ListRefunds(Page):
    payment_intent: str | None = None
