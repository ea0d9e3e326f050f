"""Refuses sign-in with a 503 while Redis is down, since attempts cannot then be counted."""

import logging
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30


class SignInOutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RedisError) or not request.path_info.startswith("/accounts/"):
            return None
        logger.error("Sign-in is unavailable, because Redis is: %s", type(error).__name__)
        response = render(
            request, "account/unavailable.html", status=HTTPStatus.SERVICE_UNAVAILABLE
        )
        response["Retry-After"] = RETRY_SECONDS
        add_never_cache_headers(response)
        return response
