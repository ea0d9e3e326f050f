"""The current language, and the locale for dates and money.

They are separate: someone in Berlin may read English pages and still expect 1.250,00 €.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias

from babel import Locale, UnknownLocaleError
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

Text: TypeAlias = "str | StrPromise"
"""A string, or a lazy translation."""

DEFAULT = Locale("en", "US")


def _of_company() -> Locale:
    return _parse(settings.LANGUAGE_CODE) or DEFAULT


# A function, so that a request that formats nothing never loads its user for the locale.
_locale: ContextVar[Callable[[], Locale]] = ContextVar("locale", default=_of_company)


def current_locale() -> Locale:
    return _locale.get()()


@contextmanager
def as_company() -> Iterator[None]:
    """Uses the company's language and locale, for text that is stored or sent to others."""
    with _writing(settings.LANGUAGE_CODE, _of_company):
        yield


def follow_reader(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        language = translation.get_language_from_request(request)
        with _writing(language, cache(partial(_of_reader, request))):
            response = get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware


@contextmanager
def _writing(language: str, locale: Callable[[], Locale]) -> Iterator[None]:
    token = _locale.set(locale)
    try:
        with translation.override(language):
            yield
    finally:
        _locale.reset(token)


def _of_reader(request: HttpRequest) -> Locale:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    tags = [getattr(request.user, "locale", ""), *(tag for tag, _weight in accepted)]
    return next(filter(None, map(_parse, tags)), None) or _of_company()


@lru_cache(maxsize=256)
def _parse(tag: str) -> Locale | None:
    try:
        locale = Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return None
    return DEFAULT if locale == Locale("en") else locale
