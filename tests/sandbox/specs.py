"""Checks httpx requests and responses against the suppliers' own descriptions of their APIs.

Each function takes the supplier's name ("amadeus", "duffel", "liteapi" or "stripe"), raises
AssertionError with the first mismatch, and skips the calling test without the reference data.
"""

import json
import re
from functools import cache
from urllib.parse import parse_qsl

import jsonschema
import yaml

from tests.reference import reference_file
from tests.sandbox import amadeus_specs

OPENAPI = {
    "duffel": ["duffel/openapi-unofficial.yaml"],
    "liteapi": [f"liteapi/{name}.openapi.json" for name in ("search", "static", "booking")],
}
# Duffel's description is unofficial, and lacks these two documented filters.
UNLISTED_PARAMETERS = {"/air/orders": {"offer_id", "created_at[after]", "created_at[before]"}}
STRIPE_PARAMETERS = {
    ("POST", "payment_intents"): "PaymentIntentCreateParams",
    ("GET", "payment_intents"): "PaymentIntentListParams",
    ("GET", "payment_intents/[^/]+"): "PaymentIntentRetrieveParams",
    ("POST", "payment_intents/[^/]+/confirm"): "PaymentIntentConfirmParams",
    ("POST", "payment_intents/[^/]+/capture"): "PaymentIntentCaptureParams",
    ("POST", "payment_intents/[^/]+/cancel"): "PaymentIntentCancelParams",
    ("POST", "refunds"): "RefundCreateParams",
    ("GET", "refunds"): "RefundListParams",
    ("GET", "refunds/[^/]+"): "RefundRetrieveParams",
}


def validate_request(supplier, request):
    if supplier == "amadeus":
        return amadeus_specs.validate_request(request)
    if supplier == "stripe":
        return _validate_stripe_request(request)
    spec, path, operation = _operation(supplier, request)
    listed = [*spec["paths"][path].get("parameters", []), *operation.get("parameters", [])]
    parameters = [_resolve(spec, parameter) for parameter in listed]
    known = {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
    unknown = set(request.url.params) - known - UNLISTED_PARAMETERS.get(path, set())
    assert not unknown, f"{path} has no parameter {unknown}"
    for parameter in parameters:
        given = {"query": request.url.params, "header": request.headers}.get(parameter["in"])
        if parameter.get("required") and given is not None:
            assert parameter["name"] in given, f"{path} needs {parameter['name']}"
    if "requestBody" in operation:
        _check(spec, operation["requestBody"], json.loads(request.read()), f"request to {path}")
    return None


def validate_response(supplier, response):
    response.read()
    if supplier == "amadeus":
        return amadeus_specs.validate_response(response)
    if supplier == "stripe":
        return _validate_stripe_object(response.json())
    spec, path, operation = _operation(supplier, response.request)
    status, described = response.status_code, operation["responses"]
    if status in (204, 304):
        # LiteAPI's description gives these bodies, which HTTP does not allow.
        assert str(status) in described, f"{path} does not answer {status}"
        assert not response.content
        return None
    if supplier == "liteapi" and status >= 400 and str(status) not in described:
        # Its description omits 429, 5xx and some 400s. They share the one error shape.
        spec, described = _specs(supplier)[-1], {}
        described[str(status)] = spec["paths"]["/rates/book"]["post"]["responses"]["400"]
    answer = described.get(str(status)) or (status >= 400 and described.get("default"))
    assert answer, f"{path} does not answer {status}"
    return _check(spec, _resolve(spec, answer), response.json(), f"{status} from {path}")


def checking_hooks(supplier):
    """`event_hooks` for an httpx client, to validate everything that it sends and receives."""
    return {
        "request": [lambda request: validate_request(supplier, request)],
        "response": [lambda response: validate_response(supplier, response)],
    }


@cache
def _specs(supplier):
    specs = []
    for name in OPENAPI[supplier]:
        text = reference_file(f"suppliers/{name}").read_text()
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        spec = json.loads(text) if name.endswith("json") else yaml.load(text, loader)
        specs.append(_corrected(spec) if supplier == "liteapi" else spec)
    return specs


def _corrected(node, name=None):
    """LiteAPI's description as JSON Schema, mended where its own examples contradict it."""
    if isinstance(node, list):
        return [_corrected(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _corrected(value, key) for key, value in node.items()}
    # The examples have null for a booking that was not cancelled.
    if "type" in node and (node.get("nullable") or name in ("cancelledAt", "cancelled_at")):
        node["type"] = [node["type"], "null"]
    # A booked room's total is typed as an integer, though the same rate was sold at 163.66.
    if name == "amount" and node.get("type") == "integer":
        node["type"] = "number"
    # Typed as a list of amounts, where the examples have one amount.
    if name in ("offerRetailRate", "offerInitialPrice") and "items" in node:
        return {"anyOf": [node, node["items"]]}
    return node


def _operation(supplier, request):
    for spec in _specs(supplier):
        for path, methods in spec["paths"].items():
            pattern = re.sub(r"\{\w+\}", "[^/]+", path) + "$"
            if request.method.lower() in methods and re.search(pattern, request.url.path):
                return spec, path, methods[request.method.lower()]
    raise AssertionError(f"{supplier} has no {request.method} {request.url.path}")


def _resolve(spec, node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return spec["components"][section][name]


def _check(spec, described, payload, what):
    schema = described["content"]["application/json"]["schema"]
    # Formats stay unchecked: Duffel's flight times are called date-times but have no offset.
    validator = jsonschema.Draft202012Validator({**schema, "components": spec.get("components")})
    if error := jsonschema.exceptions.best_match(validator.iter_errors(payload)):
        raise AssertionError(f"{what}, at {error.json_path}: {error.message[:300]}")


def _validate_stripe_request(request):
    """Stripe's library declares the parameters of each call."""
    import stripe.params

    path = request.url.path.partition("/v1/")[2]
    for (method, pattern), name in STRIPE_PARAMETERS.items():
        if method == request.method and re.fullmatch(pattern, path):
            fields = parse_qsl(f"{request.url.query.decode()}&{request.read().decode()}")
            given = {field.partition("[")[0] for field, _ in fields}
            unknown = given - set(getattr(stripe.params, name).__annotations__)
            assert not unknown, f"{path} has no parameter {unknown}"
            return
    raise AssertionError(f"stripe has no {request.method} {path}")


@cache
def _stripe_fixtures():
    return json.loads(reference_file("suppliers/stripe/fixtures-subset.json").read_text())


def _validate_stripe_object(payload):
    """Each field must be in Stripe's fixture of that object, with the type that it has there."""
    if "error" in payload:
        assert {"type", "message"} <= set(payload["error"])
        return
    if payload["object"] == "list":
        assert set(payload) == set(_stripe_fixtures()["charge"]["refunds"])
        for item in payload["data"]:
            _validate_stripe_object(item)
        return
    fixture = _stripe_fixtures()[payload["object"]]
    for field, value in payload.items():
        assert field in fixture, f"a {payload['object']} has no {field}"
        if isinstance(value, dict) and "object" in value:
            _validate_stripe_object(value)
        elif value is not None and fixture[field] is not None:
            assert type(value) is type(fixture[field]), f"{field} is {value!r}"
