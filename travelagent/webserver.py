"""Waitress, answering what it refuses itself as the API would: with `{code, detail}`."""

import json
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import server
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

MAX_BODY_BYTES = 32 * 2**20
"""Above the largest spreadsheet that the admin imports."""

REFUSALS = {
    400: ("bad_request", "The request is not well-formed HTTP."),
    413: ("too_large", "The request's body is too large."),
    431: ("headers_too_large", "The request's headers are too large."),
    500: ("server_error", "The server failed. Its log has the error."),
    501: ("not_implemented", "The only Transfer-Encoding that is understood is chunked."),
}


class JsonErrorTask(ErrorTask):
    """Answers in JSON for every path, since an unreadable request has no path to go by."""

    def execute(self) -> None:
        request: Any = self.request
        status = HTTPStatus(request.error.code)
        code, detail = REFUSALS.get(status, REFUSALS[400])
        body = json.dumps({"code": code, "detail": detail}).encode()
        self.status = f"{status.value} {status.phrase}"
        self.response_headers = [("Content-Type", "application/json")]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class JsonErrorChannel(HTTPChannel):
    error_task_class = JsonErrorTask


def create_server(application: WSGIApplication, **options: Any) -> Any:
    dispatchers: dict[int, Any] = {}
    created = server.create_server(
        application, map=dispatchers, max_request_body_size=MAX_BODY_BYTES, **options
    )
    # A host name with several addresses has a listener for each.
    for dispatcher in dispatchers.values():
        if isinstance(dispatcher, server.BaseWSGIServer):
            dispatcher.channel_class = JsonErrorChannel
    return created
