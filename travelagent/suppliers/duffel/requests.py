"""Requests that several Duffel operations share."""

from collections.abc import Iterator
from typing import Any

from travelagent.domain.money import Money
from travelagent.suppliers.adapter import MAX_PAGES, Call
from travelagent.suppliers.duffel.orders import Order, Page
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import Reply, path_segment
from travelagent.suppliers.outcomes import Recovery

PAGE_SIZE = 200


def data(reply: Reply) -> Any:
    return reply.json()["data"]


def get_order(call: Call, order_id: str) -> Order:
    return Order.model_validate(data(call.read("GET", f"/air/orders/{path_segment(order_id)}")))


def list_all(call: Call, url: str, **filters: str) -> Iterator[Any]:
    params = {**filters, "limit": str(PAGE_SIZE)}
    for _ in range(MAX_PAGES):
        page = Page.model_validate(call.read("GET", url, params=params).json())
        yield from page.data
        if not page.meta.after:
            return
        params["after"] = page.meta.after
    call.refuse_more_pages()


def fetch_offer(call: Call, method: str, url: str, **parts: Any) -> Any:
    """A request about an offer. Here "not found" means search again, and needs no person."""
    try:
        return data(call.read(method, url, **parts))
    except CallError as error:
        if error.failure.code == "not_found":
            call.refuse("not_found", Recovery.SEARCH_AGAIN, "Duffel no longer has the offer.")
        raise


def payment(amount: Money) -> dict[str, str]:
    return {"type": "balance", "amount": f"{amount.amount:f}", "currency": amount.currency}
