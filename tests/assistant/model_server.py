"""A loopback server that plays an OpenAI-compatible model from a script.

with ModelServer() as server:
    server.propose(places=[place("Boston")])
    understand("to Boston", dialogue, context, server.model())
    assert server.requests[0]["messages"][-1]["content"] == "to Boston"
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from travelagent.assistant import Model

MODEL_ID = "scripted-2026-12-01"


@dataclass
class Reply:
    body: str
    status: int = 200
    content_type: str = "application/json"
    delay: float = 0.0


def completion(content, *, refusal=None, finish_reason="stop"):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Reply(
        json.dumps(
            {
                "id": "chatcmpl-1",
                "object": "chat.completion",
                "created": 0,
                "model": MODEL_ID,
                "system_fingerprint": "fp_1",
                "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
                "usage": {"prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150},
            }
        )
    )


def place(words, role="destination", city=None, country="US", **more):
    return {"words": words, "role": role, "city": city or words, "country": country, **more}


def day(words, role="depart", **parts):
    return {"words": words, "role": role, **parts}


def wish(words, field, value=None, **more):
    return {"words": words, "field": field, "value": value, **more}


def error(status):
    return Reply(json.dumps({"error": {"message": "Scripted error.", "type": "error"}}), status)


class ModelServer:
    """Answers from `script` in order, and after that with `respond(request)`."""

    def __init__(self, respond=lambda request: error(500)):
        self.script = deque()
        self.requests = []
        self.respond = respond
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())

    @property
    def base_url(self):
        return f"http://127.0.0.1:{self._server.server_port}/v1"

    def model(self, timeout=5.0):
        return Model(name="scripted", api_key="test-key", base_url=self.base_url, timeout=timeout)

    def propose(self, **fields):
        self.script.append(completion(json.dumps(fields)))

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                server.requests.append(request)
                reply = server.script.popleft() if server.script else server.respond(request)
                server._closing.wait(reply.delay)
                body = reply.body.encode()
                with suppress(ConnectionError):  # The client may have timed out.
                    self.send_response(reply.status)
                    self.send_header("Content-Type", reply.content_type)
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        return Handler
