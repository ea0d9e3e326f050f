"""What a later version has lost of an earlier one. Each function yields its complaints."""

SHAPE = ("type", "format", "nullable")


def fewer_rows(then, now):
    for model, count in then.items():
        if now.get(model, 0) < count:
            yield f"{model} had {count} rows, and has {now.get(model, 0)}"


def lost_values(then, now, place=""):
    """An object may gain keys. Nothing else may differ."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from lost_values(value, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for position, pair in enumerate(zip(then, now, strict=True)):
            yield from lost_values(*pair, f"{place}/{position}")
    elif then != now:
        yield f"{place} was {then!r}, and is {now!r}"


def broken_promises(then, now):
    """Of two OpenAPI documents."""
    for place, old, new in _pairs(_operations(then), _operations(now), ""):
        if new is None:
            yield f"{place} is gone"
            continue
        yield from _shapes(_request(old), _request(new), f"{place} request", sent=True)
        yield from _shapes(_answers(old), _answers(new), f"{place} answer", sent=False)


def _pairs(then, now, place):
    return [(f"{place} {name}".strip(), old, now.get(name)) for name, old in then.items()]


def _operations(document):
    return {
        f"{method.upper()} {path}": operation
        for path, methods in _inline(document["paths"], document).items()
        for method, operation in methods.items()
    }


def _inline(node, document):
    """Without references, so that a component may be renamed."""
    if isinstance(node, list):
        return [_inline(child, document) for child in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _inline(document["components"]["schemas"][node["$ref"].split("/")[-1]], document)
    node = {key: _inline(value, document) for key, value in node.items()}
    # drf-spectacular wraps a reference in these to describe it, or to add null to an enum.
    for part in (*node.pop("allOf", ()), *node.pop("oneOf", ())):
        values = [*node.get("enum", ()), *part.get("enum", ())]
        node = part | node | ({"enum": values} if values else {})
    return node


def _request(operation):
    """Parameters and body as the fields of one object, so that one comparison serves all."""
    parameters = {
        f"{given['in']}:{given['name']}": given for given in operation.get("parameters", ())
    }
    fields = {name: given["schema"] for name, given in parameters.items()}
    required = [name for name, given in parameters.items() if given.get("required")]
    if body := operation.get("requestBody"):
        fields["body"] = _content(body)
        required += ["body"] if body.get("required") else []
    return {"properties": fields, "required": required}


def _answers(operation):
    return {
        "properties": {
            code: _content(response) for code, response in operation["responses"].items()
        }
    }


def _content(message):
    return {
        "properties": {media: body["schema"] for media, body in message.get("content", {}).items()}
    }


def _shapes(old, new, place, *, sent):
    if new is None:
        yield f"{place} is gone"
        return
    for key in SHAPE:
        if old.get(key) != new.get(key):
            yield f"{place} has another {key}"
    for value in old.get("enum", ()):
        if value not in new.get("enum", [value]):
            yield f"{place} has lost the value {value}"
    before, after = set(old.get("required", ())), set(new.get("required", ()))
    for name in sorted(after - before if sent else before - after):
        yield f"{place} {name} is {'now required' if sent else 'no longer certain'}"
    for inner, then, now in _pairs(_children(old), _children(new), place):
        yield from _shapes(then, now, inner, sent=sent)


def _children(shape):
    contained = (key for key in ("items", "additionalProperties") if key in shape)
    return shape.get("properties", {}) | {
        f"({key})": shape[key] for key in contained if isinstance(shape[key], dict)
    }
