"""Scores a reader wish by wish: the grammar, a model's saved replies, or the configured model.

    wishes.py score CASES                      the grammar
    wishes.py prompts CASES REPLIES            prints the prompts that REPLIES does not answer yet
    wishes.py score CASES --replies REPLIES    those replies, from a server on loopback
    wishes.py score CASES --live               the model that OPENAI_MODEL names

A prompt is a line {"id", "messages"}, after one line with the messages that every prompt opens
with and the reply's schema. A reply is a line {"id", "reply"}. A later turn's prompt depends on the
replies before it, so print the prompts until there are none. The form of the cases is in
docs/understanding.md.
"""

import argparse
import hashlib
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from travelagent.assistant import Model
from travelagent.assistant.transcripts import Transcript, replay
from travelagent.domain.spelling import fold, name_key

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.assistant.model_server import ModelServer, Reply, completion, error

Json = dict[str, Any]
OPENING = 3
"""The instructions and the example."""


def read_lines(path: Path) -> list[Json]:
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


def with_replies(cases: list[Json], replies: list[Json]) -> tuple[list[Json], list[Json]]:
    """What is held after each case, and each case's first request that has no reply."""
    known, waiting = {reply["id"]: reply["reply"] for reply in replies}, []
    unanswered: list[Json] = []

    def respond(request: Json) -> Reply:
        name = hashlib.sha256(json.dumps(request["messages"]).encode()).hexdigest()[:10]
        if name in known:
            return completion(json.dumps(known[name]))
        unanswered.append(request | {"id": name})
        return error(503)

    parsed = []
    with ModelServer(respond) as server:
        for case in cases:
            parsed.append(replay(Transcript.model_validate(case), server.model()))
            waiting += unanswered[:1]
            unanswered.clear()
    return parsed, waiting


def verdict(wish: Json, held: Json) -> str:
    """One of "applied", "told" if the traveler is asked or shown the words, or else "silent"."""
    field, label = wish["field"], wish.get("value")
    value = value_of(field, held) if field else None
    is_asked = ("kind" if field == "hotel" else field) in held["asks"]
    if value is not None:
        return "applied" if label != "?" and agrees(field, label, value) else "silent"
    if label is False or (label == "?" and is_asked):
        return "applied"
    shown = held["unused"] + ([] if field else held["noted"])
    return (
        "told"
        if is_asked or any(share_a_word(wish["words"], piece) for piece in shown)
        else "silent"
    )


def value_of(field: str, held: Json) -> Any:
    if field == "hotel":
        return held["kind"] and held["kind"] != "flight"
    name, _, limit = field.partition(".")
    value = held[name][limit] if limit else held[name]
    return None if value == [] else value


def agrees(field: str, label: Any, value: Any) -> bool:
    match field:
        case "origin" | "destination" | "return_from":
            return value["airports"] == [label] or name_key(value["city"]) == name_key(label)
        case "budget" | "nightly_budget":
            return [float(value["amount"]), value["currency"]] == label
        case "hotel_names":
            return all(any(share_a_word(name, held) for held in value) for name in label)
        case "near" | "cost_code":
            return name_key(label.removeprefix("the ")) in name_key(value)
        case _ if "_times." in field:
            return bool(label[0] <= value[:5] <= label[1])
    return sorted(value) == sorted(label) if isinstance(label, list) else bool(value == label)


def share_a_word(one: str, other: str) -> bool:
    first, second = (set(re.findall(r"\w+", fold(text))) for text in (one, other))
    return first <= second or second <= first or any(len(word) > 3 for word in first & second)


def report(name: str, results: list[tuple[Json, Json]]) -> None:
    verdicts: Counter[str] = Counter()
    with_field = noisy = 0
    for case, held in results:
        judged = [(wish, verdict(wish, held)) for wish in case["wishes"]]
        verdicts.update(outcome for _, outcome in judged)
        with_field += sum(bool(wish["field"]) for wish in case["wishes"])
        open_words = [wish["words"] for wish, outcome in judged if outcome != "applied"]
        noisy += any(
            not any(share_a_word(piece, words) for words in open_words) for piece in held["unused"]
        )
    print(
        f"{name}: {len(results)} cases, applied {verdicts['applied'] / with_field:.1%}, "
        f"silent {verdicts['silent'] / verdicts.total():.1%}, noise {noisy / len(results):.1%}"
    )


def configured_model() -> Model:
    if not (name := os.environ.get("OPENAI_MODEL")):
        sys.exit("Set OPENAI_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.")
    return Model(
        name=name,
        api_key=os.environ.get("OPENAI_API_KEY", ""),
        base_url=os.environ.get("OPENAI_BASE_URL"),
        reasoning_effort=os.environ.get("MODEL_REASONING_EFFORT"),
        timeout=120,
    )


def print_prompts(waiting: list[Json]) -> None:
    for request in waiting[:1]:
        schema = request["response_format"]["json_schema"]["schema"]
        print(json.dumps({"opening": request["messages"][:OPENING], "schema": schema}))
    for request in waiting:
        prompt = {"id": request["id"], "messages": request["messages"][OPENING:]}
        print(json.dumps(prompt, ensure_ascii=False))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    prompts, score = commands.add_parser("prompts"), commands.add_parser("score")
    prompts.add_argument("cases", type=Path)
    prompts.add_argument("replies", type=Path)
    score.add_argument("cases", type=Path)
    score.add_argument("--replies", type=Path)
    score.add_argument("--live", action="store_true")
    score.add_argument(
        "--parsed", type=Path, help="where to write what was held, for another scorer"
    )
    arguments = parser.parse_args()
    if not (cases := read_lines(arguments.cases)):
        sys.exit(f"{arguments.cases} holds no cases.")
    if arguments.replies:
        parsed, waiting = with_replies(cases, read_lines(arguments.replies))
        if arguments.command == "prompts":
            return print_prompts(waiting)
        if waiting:
            sys.exit(f"{len(waiting)} prompts have no reply. The prompts command prints them.")
    else:
        model = configured_model() if arguments.live else None
        parsed = [replay(Transcript.model_validate(case), model) for case in cases]
    if arguments.parsed:
        arguments.parsed.write_text("".join(json.dumps(held) + "\n" for held in parsed))
    for language in sorted({case["language"] for case in cases}):
        report(
            language,
            [pair for pair in zip(cases, parsed, strict=True) if pair[0]["language"] == language],
        )
    return None


if __name__ == "__main__":
    main()
