"""What a search may say of who is asking, to get a company's or a member's prices."""

from pydantic import Field

from travelagent.domain.names import TicketName
from travelagent.domain.people import Documents
from travelagent.domain.value import Value


class FareCode(Value):
    """Under which an airline has filed the fares that it negotiated with the company."""

    airline: str
    code: str


class Member(Value):
    person: int
    name: TicketName = Field(repr=False)
    documents: Documents
    """Only the loyalty numbers that this supplier's search takes."""


class Accounts(Value):
    fare_codes: tuple[FareCode, ...] = ()
    member: Member | None = None


NO_ACCOUNTS = Accounts()
