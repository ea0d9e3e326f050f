"""Amadeus's Swagger files as a check, which also refuses any field that they do not declare.

They describe the Self-Service API. What we use of Enterprise beyond it is added here, from the
Enterprise specifications that docs/suppliers/amadeus.md names.
"""

import json
import re
from functools import cache
from urllib.parse import parse_qsl

import jsonschema

from tests.reference import reference_file

SEARCH, PRICE = "FlightOffersSearch_v2", "FlightOffersPrice_v1"
CREATE, MANAGE = "FlightCreateOrders_v1", "FlightOrderManagement_v1"
TOKEN = "/security/oauth2/token"
ORDER = {"$ref": "#/definitions/FlightOrder"}


def load(name):
    text = reference_file(f"suppliers/amadeus/{name}.json").read_text()
    # The pattern of a fare basis opens with a stray bracket.
    return json.loads(text.replace('"[[A-Z', '"[A-Z'))


def validate_request(request):
    if request.url.path.endswith(TOKEN):
        spec = load("Authorization_v1")
        content = spec["paths"][TOKEN]["post"]["requestBody"]["content"]
        form = dict(parse_qsl(request.read().decode()))
        _check(spec, content[request.headers["content-type"]]["schema"], form)
        return
    spec, operation = _operation(request)
    parameters = [_resolve(spec, parameter) for parameter in operation.get("parameters", [])]
    unknown = set(request.url.params) - {
        parameter["name"] for parameter in parameters if parameter["in"] == "query"
    }
    assert not unknown, f"{request.url.path} has no parameter {unknown}"
    for parameter in parameters:
        if parameter["in"] == "body":
            assert request.headers["content-type"] in spec["consumes"]
            _check(spec, parameter["schema"], json.loads(request.read()))
        elif parameter.get("required"):
            given = request.headers if parameter["in"] == "header" else request.url.params
            assert parameter["name"] in given, f"{request.url.path} needs {parameter['name']}"


def validate_response(response):
    status = str(response.status_code)
    if response.request.url.path.endswith(TOKEN):
        spec = load("Authorization_v1")
        content = spec["paths"][TOKEN]["post"]["responses"][status]["content"]
        _check(spec, content["application/json"]["schema"], response.json())
        return
    spec, operation = _operation(response.request)
    answers = operation["responses"]
    assert response.is_error or status in answers, f"{response.request.url} never answers {status}"
    answer = _resolve(spec, answers.get(status, answers["default"]))
    if "schema" in answer:
        _check(spec, answer["schema"], response.json())
    else:
        assert not response.content


def _operation(request):
    for spec in _specs():
        # A literal path goes before one with a parameter.
        for path in sorted(spec["paths"]):
            pattern = spec["basePath"] + re.sub(r"\{.+\}", "[^/]+", path) + "$"
            operation = spec["paths"][path].get(request.method.lower())
            if operation and re.search(pattern, request.url.path):
                return spec, operation
    raise AssertionError(f"Amadeus has no {request.method} {request.url.path}")


@cache
def _specs():
    specs = {name: load(name) for name in (SEARCH, PRICE, CREATE, MANAGE)}
    for name in (CREATE, MANAGE):
        # The pattern wants two digits, and the description beside it gives "1" for the US.
        phone = specs[name]["definitions"]["Phone"]["properties"]
        phone["countryCallingCode"]["pattern"] = "^[0-9+]{1,5}$"
    _add_enterprise_fields(specs)
    _add_enterprise_paths(specs[MANAGE])
    return list(specs.values())


def _add_enterprise_fields(specs):
    criteria = specs[SEARCH]["definitions"]["SearchCriteria"]["properties"]
    criteria["maxUpsellOffers"] = {"type": "integer", "minimum": 0, "maximum": 6}
    criteria["additionalInformation"]["properties"]["fareRules"] = {"type": "boolean"}
    rules = {name: specs[PRICE]["definitions"][name] for name in ("FareRules", "TermAndCondition")}
    for name in (SEARCH, PRICE):
        definitions = specs[name]["definitions"]
        definitions |= rules
        offer = definitions["FlightOffer"]["properties"]
        offer["fareRules"] = {"$ref": "#/definitions/FareRules"}
        details = offer["travelerPricings"]["items"]["properties"]["fareDetailsBySegment"]
        details["items"]["properties"]["brandedFareLabel"] = {"type": "string"}


def _add_enterprise_paths(spec):
    one = "/booking/flight-orders/{flight-orderId}"
    answers = spec["paths"][one]["get"]["responses"]
    payments = {"type": "array", "items": {"$ref": "#/definitions/FormOfPayment"}}
    body = {"properties": {"data": {"properties": {"formOfPayments": payments}}}}
    spec["paths"][f"{one}/issuance"] = {
        "post": {"parameters": [{"in": "body", "schema": body}], "responses": answers}
    }
    names = ("reference", "originSystemCode")
    orders = {"schema": {"properties": {"data": {"type": "array", "items": ORDER}}}}
    spec["paths"]["/booking/flight-orders/by-reference"] = {
        "get": {
            "parameters": [{"name": name, "in": "query", "required": True} for name in names],
            "responses": answers | {"200": orders},
        }
    }


def _resolve(spec, node):
    while "$ref" in node:
        steps, node = node["$ref"].split("/")[1:], spec
        for step in steps:
            node = node[step]
    return node


def _check(spec, schema, payload):
    shared = {name: spec.get(name, {}) for name in ("definitions", "components")}
    validator = jsonschema.Draft4Validator(schema | shared)
    if error := jsonschema.exceptions.best_match(validator.iter_errors(payload)):
        raise AssertionError(f"At {error.json_path}: {error.message[:300]}")
    _require_declared(spec, schema, payload, "$")


def _require_declared(spec, schema, value, where):
    if isinstance(value, list):
        for item in value:
            _require_declared(spec, _resolve(spec, schema)["items"], item, f"{where}[]")
    elif isinstance(value, dict):
        declared = _properties(spec, schema)
        for name, item in value.items():
            assert name in declared, f"{where} has no field {name}"
            _require_declared(spec, declared[name], item, f"{where}.{name}")


def _properties(spec, schema):
    schema = _resolve(spec, schema)
    inherited = (_properties(spec, base) for base in schema.get("allOf", ()))
    return {
        name: field
        for fields in (*inherited, schema.get("properties", {}))
        for name, field in fields.items()
    }
