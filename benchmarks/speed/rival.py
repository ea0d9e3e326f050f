"""The booking saga in LangGraph, on the product's own adapters.

One node for each supplier call, and so one checkpoint for each. Keys come from the checkpointed
state, so a node that runs again after a crash repeats its write under the same key. It does
nothing else: no policy, no audit chain, no reply, no e-mail and no lock.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypedDict
from uuid import uuid4

from django.conf import settings
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from bookings.providers.gateway import supplier
from bookings.providers.registry import CARD
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.people import Passenger
from travelagent.suppliers.outcomes import Done, Unknown
from travelagent.suppliers.protocols import Operation, Record, Status, Write


class Trip(TypedDict, total=False):
    id: str
    consented_at: datetime
    passenger: Passenger
    flight: FlightOffer
    hotel: HotelOffer
    card_record: Record
    flight_record: Record
    hotel_record: Record
    failure: str


Node = Callable[[Trip], dict[str, Any]]


def reprice(part: str) -> Node:
    def node(trip: Trip) -> dict[str, Any]:
        offer = trip[part]
        priced = supplier(offer.supplier).price(offer)
        if isinstance(priced, Done) and priced.value.price == offer.price:
            return {part: priced.value}
        return {"failure": "price_changed"}

    return node


def send(part: str, operation: Operation) -> Node:
    def node(trip: Trip) -> dict[str, Any]:
        offer = trip.get(part)
        write = Write(
            operation=operation,
            key=f"{trip['id']}:{operation}",
            reference=f"{trip['id']}:{part}",
            booking=trip["id"],
            created_at=trip["consented_at"],
            amount=offer.price if offer else trip["flight"].price + trip["hotel"].price,
            offer=offer,
            passengers=(trip["passenger"],) if offer else (),
            target=trip.get(f"{part}_record"),
        )
        adapter = supplier(offer.supplier if offer else CARD)
        outcome = adapter.send(write)
        if isinstance(outcome, Unknown):
            raise RuntimeError(f"{operation} is in doubt. Resume from the last checkpoint.")
        if isinstance(outcome, Done):
            return {f"{part}_record": outcome.value}
        return {"failure": outcome.code}

    return node


def undo(part: str, operation: Operation) -> Node:
    cancel = send(part, operation)
    return lambda trip: cancel(trip) if f"{part}_record" in trip else {}


def build() -> StateGraph:
    forward = {
        "reprice_flight": reprice("flight"),
        "reprice_room": reprice("hotel"),
        "authorize": send("card", Operation.AUTHORIZE),
        "hold": send("flight", Operation.HOLD),
        "book_room": send("hotel", Operation.BOOK_HOTEL),
        "ticket": send("flight", Operation.TICKET),
    }
    graph = StateGraph(Trip)
    graph.add_edge(START, "reprice_flight")
    for (name, node), following in zip(forward.items(), [*forward, "capture"][1:], strict=True):
        graph.add_node(name, node)
        graph.add_conditional_edges(
            name, lambda trip: "failure" in trip, {False: following, True: "cancel_room"}
        )
    graph.add_node("capture", send("card", Operation.CAPTURE))
    graph.add_sequence(
        [
            ("cancel_room", undo("hotel", Operation.CANCEL_HOTEL)),
            ("cancel_flight", undo("flight", Operation.CANCEL_FLIGHT)),
            ("release", undo("card", Operation.RELEASE)),
        ]
    )
    graph.add_edge("capture", END)
    graph.add_edge("release", END)
    return graph


@contextmanager
def open_saver_pool(database_url: str) -> Iterator[ConnectionPool]:
    """As LangGraph's guide has it, and as large as each of the product's processes' pools."""
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    size = settings.DATABASE_POOL_SIZE
    with ConnectionPool(database_url, min_size=size, max_size=size, kwargs=options) as pool:
        PostgresSaver(pool).setup()
        yield pool


def book(saga: CompiledStateGraph, pool: ConnectionPool, trip: Trip) -> str:
    """Returns the product's name for how it ended."""
    # A saver for each run, since one that is shared writes its checkpoints one at a time.
    saga = saga.copy({"checkpointer": PostgresSaver(pool)})
    trip = trip | {"id": str(uuid4()), "consented_at": datetime.now(UTC)}
    end = saga.invoke(trip, {"configurable": {"thread_id": trip["id"]}}, durability="sync")
    endings = {Status.CAPTURED: "confirmed", Status.RELEASED: "rolled_back"}
    return endings[end["card_record"].status]
