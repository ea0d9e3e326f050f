"""Numbers and passwords that are secret because of a word near them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from audit.redaction import vocabulary
from audit.redaction.shapes import Span
from audit.redaction.vocabulary import BLANK, FILLER, REMOVED

NEAR = 160
"""Characters, on either side of a document's name."""
BESIDE = 60
"""The most characters of filler between a word and its own number."""

_GROUP = r"(?=[A-Za-z]{0,8}\d)[A-Za-z\d]"
_NUMBER = re.compile(
    rf"""(?<![A-Za-z\d])(?:
      # Written in short groups: "561 234 567", "12 AB 34567", "QQ 12 34 56 C".
      (?:(?!ID|NO|IS|FF|NI|DL)[A-Z]{{1,2}}[ ])? {_GROUP}{{1,6}}+
      (?:(?:[ ][A-Z]{{2}})? (?:[ ]{{1,3}}|[ ]?[./-][ ]?) {_GROUP}{{1,8}}+(?![A-Za-z\d])){{1,18}}
      (?:[ -][A-HJ-Z](?![\w']))?
    | (?:[A-Z]{{1,4}}-)? (?=[A-Za-z]{{0,12}}\d)[A-Za-z\d]++ (?:-[A-Za-z\d]++){{0,6}}
    )(?![A-Za-z\d])""",
    re.VERBOSE,
)
_ADDRESS_OR_PHONE = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,255}|https?://\S+|\+\d(?:[ ().-]{0,2}\d){6,14}"
)
_FLIGHTS_OR_POSTCODE = re.compile(
    r"""(?:(?:[A-Z][A-Z\d]|\d[A-Z])[ ]?\d{1,4}(?:[ /-]{1,3}|$))+ (?<!\d{5})
    | [A-Z]{1,2}\d[A-Z\d]?[ ]?\d[A-Z]{2} | [A-Z]\d[A-Z][ ]?\d[A-Z]\d""",
    re.IGNORECASE | re.VERBOSE,
)
_USUALLY_HARMLESS = re.compile(
    r"""(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4} | \d{3}[ .-]\d{4}  # A phone number, or a postcode.
    | 0\d{1,4}(?:[ ./-]\d{2,8}){1,4} | 0\d{9,10} | \d{5}-\d{4}
    | (?:[A-Z]{2}[ ])\d{5}(?:-\d{4})? | \d{3}-?\d{10}  # A state and its ZIP code, or a ticket.
    | 20[2-4]\d[01]\d[0-3]\d | (?:[01]\d[0-3]\d|[0-3]\d[01]\d)20[2-4]\d  # A date.
    | [0-2]\d[0-5]\d[ -]{1,3}[0-2]\d[0-5]\d  # Two times.
    | [A-Z]{2,4}-.* | .*[a-z]{5}.*  # A cost code.""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER_SIGN = re.compile(r"#|\b(?:number|no|id|account|card|sin|tfn|tin)\b", re.IGNORECASE)
_JOINED_TO_NUMBERS = (
    vocabulary.DOCUMENT,
    vocabulary.SECURITY_CODE,
    vocabulary.CARD,
    vocabulary.HARMLESS,
)
_DOCUMENT_IN_LOWER_CASE = re.compile(vocabulary.DOCUMENT.pattern, re.VERBOSE)
_AIRLINE_CODE = re.compile(r"\b(?:[A-Z][A-Z\d]|\d[A-Z])\b")
_INTERJECTION = re.compile(
    r"(?:,|\.{3}| -)[a-z' ]{1,40}(?:,|\.{3}|- )|\bi (?:think|believe|guess)|maybe|probably", re.I
)
_LIST = re.compile(r"\s{0,3}(?:,|/|&|and|or|,\s?and)\s{0,3}", re.IGNORECASE)
_SAYS_WHAT_IT_IS = re.compile(r"\s{0,3}(?:\(|-\s|=|is\b|as\b|ist\b|,?\s?(?:that|which|it)\b)", re.I)
_PASSWORD_AFTER = re.compile(
    r"""(?P<verb>(?:[ ](?:for|on|to|at)(?:[ ][\w.'@-]{1,30}){1,4}?)?
        (?:[ ]?(?:[:=]|-(?=\s))|[ ](?:is|was|ist|est|es)\b:?|'s\b))?
    \s{0,4} (?P<password>"[^"\n]{1,80}"|“[^”\n]{1,80}”
        |'[^'\n]{1,80}'
        |(?<=[:=][ ])(?-i:[a-z]{4,20}(?:[ ][a-z]{3,20}){2,5})(?=$|[\n,.])
        |\S{1,128}?(?=[,.]?(?:\s|$)))""",
    re.IGNORECASE | re.VERBOSE,
)
_PASSWORD_BEFORE = re.compile(r"(?<!\S)(\S{6,64})[ ]is[ ](?:my|the|our)[ ](?:\w{1,20}[ ])?$", re.I)
_UNLIKE_A_WORD = re.compile(r"\d|[!@#$%^&*_+]\w|\w[@#$%^&*_+]|[a-z][A-Z]")


def names_document(text: str) -> bool:
    """Searches in lower case, which is four times as fast as ignoring case."""
    lowered = text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "I").upper().lower()
    return bool(_DOCUMENT_IN_LOWER_CASE.search(lowered))


def find_typed(text: str, *, announced: bool) -> Iterator[Span]:
    """Finds secrets in typed text. `announced` is true if an earlier message named a document."""
    scanned = _Text(text)
    yield from (
        span for span in scanned.unexplained if scanned.is_secret(span, announced=announced)
    )
    yield from _find_passwords(text)


def find_labelled(text: str) -> Iterator[Span]:
    """Finds only the numbers that are right beside a document's name."""
    if names_document(text):
        scanned = _Text(text)
        yield from filter(scanned.is_labelled, scanned.unexplained)


class _Words:
    """Where the words of one kind are in a text."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._text = text
        self._spans = [found.span() for found in pattern.finditer(text)]

    def gap_before(self, number: Span, limit: int) -> str | None:
        """What stands between the nearest word before a number, and that number."""
        index = bisect_right(self._spans, number[0], key=lambda word: word[1])
        if index and number[0] - self._spans[index - 1][1] <= limit:
            return self._text[self._spans[index - 1][1] : number[0]]
        return None

    def gap_after(self, number: Span, limit: int) -> str | None:
        index = bisect_right(self._spans, number[1] - 1, key=lambda word: word[0])
        if index < len(self._spans) and self._spans[index][0] - number[1] <= limit:
            return self._text[number[1] : self._spans[index][0]]
        return None

    def introduce(self, number: Span) -> bool:
        """Whether one of the words comes just before the number: "passport no. 561234567"."""
        gap = self.gap_before(number, BESIDE)
        return gap is not None and bool(FILLER.fullmatch(gap))

    def explain(self, number: Span) -> bool:
        """Whether one of the words comes just after the number: "561234567 is my passport"."""
        gap = self.gap_after(number, BESIDE)
        return bool(gap and _SAYS_WHAT_IT_IS.match(gap) and FILLER.fullmatch(gap))

    def are_near(self, number: Span) -> bool:
        return (self.gap_before(number, NEAR), self.gap_after(number, NEAR)) != (None, None)


class _Text:
    def __init__(self, text: str) -> None:
        text = _ADDRESS_OR_PHONE.sub(lambda found: BLANK * len(found[0]), text)
        text = vocabulary.PURPOSE.sub(lambda found: " " * len(found[0]), text)
        self._text = text = vocabulary.blank_dates_and_prices(text)
        self._documents = _Words(vocabulary.DOCUMENT, text)
        self._codes = _Words(vocabulary.SECURITY_CODE, text)
        self._cards = _Words(vocabulary.CARD, text)
        self._harmless = _Words(vocabulary.HARMLESS, text)

    @cached_property
    def _issuers(self) -> _Words:
        return _Words(vocabulary.ISSUER, self._text)

    @cached_property
    def _number_signs(self) -> _Words:
        return _Words(_NUMBER_SIGN, self._text)

    @property
    def unexplained(self) -> Iterator[Span]:
        """Every number but those that are said to be a flight, a cost code or the like."""
        harmless_until = None
        for number in self._numbers():
            is_listed = harmless_until and _LIST.fullmatch(self._text, harmless_until, number[0])
            is_claimed = self._documents.introduce(number) or self._codes.introduce(number)
            is_explained = self._harmless.explain(number) or is_listed
            if self._is_introduced_as_harmless(number) or (
                is_explained and not is_claimed and not self._documents.explain(number)
            ):
                harmless_until = number[1]
            elif not self._is_flight_or_postcode(number):
                yield number

    def is_labelled(self, number: Span) -> bool:
        return self._is_long(number) and (
            self._documents.introduce(number) or self._documents.explain(number)
        )

    def is_secret(self, number: Span, *, announced: bool) -> bool:
        if self.is_labelled(number) or self._is_security_code(number):
            return True
        length, digits = self._measure(number)
        is_longer = digits >= 7 or (length >= 7 and digits >= 5) or (length >= 8 and digits >= 2)
        if not (is_longer or self._follows_label_and_issuer(number)):
            return False
        is_issued = self._issuers.introduce(number) or self._issuers.explain(number)
        if _USUALLY_HARMLESS.fullmatch(self._text, *number):
            # "Hilton 312-555-0100" is a phone, and "Delta number 912-345-6780" is not.
            return is_issued and self._number_signs.introduce(number)
        is_mistyped_card = digits == length >= 15 and self._cards.are_near(number)
        return is_issued or announced or is_mistyped_card or self._documents.are_near(number)

    def _numbers(self) -> Iterator[Span]:
        """Yields each number, less any word that is joined to it, as in "cvv123"."""
        for found in _NUMBER.finditer(self._text):
            start, end = found.span()
            for pattern in _JOINED_TO_NUMBERS:
                if word := pattern.match(self._text, start, end):
                    start = word.end() + self._text.startswith(("-", " "), word.end())
                    break
            if start < end:
                yield start, end

    def _is_introduced_as_harmless(self, number: Span) -> bool:
        """Ignores a word in brackets or in an earlier clause, as in "passport (for work): …"."""
        gap = self._harmless.gap_before(number, BESIDE)
        if gap is None or re.search(r"[,)?!]|\w\w\w\.\s|^\.\s\D|card|account", gap, re.IGNORECASE):
            return False
        return bool(FILLER.fullmatch(gap))

    def _is_flight_or_postcode(self, number: Span) -> bool:
        is_short = number[1] - number[0] <= BESIDE
        return (
            is_short
            and bool(_FLIGHTS_OR_POSTCODE.fullmatch(self._text, *number))
            and (not self._text[slice(*number)].replace(" ", "").isdigit())
        )

    def _follows_label_and_issuer(self, number: Span) -> bool:
        """As in "FF: AA 7XK42M8"."""
        gap = self._documents.gap_before(number, BESIDE)
        if gap is None or not self._is_long(number):
            return False
        return bool(FILLER.fullmatch(vocabulary.ISSUER.sub("", _AIRLINE_CODE.sub("", gap))))

    def _is_long(self, number: Span) -> bool:
        length, digits = self._measure(number)
        return (length >= 7 and digits >= 1) or (length == 6 and digits >= 4)

    def _is_security_code(self, number: Span) -> bool:
        length, digits = self._measure(number)
        if not 3 <= digits == length <= 8:
            return False
        if self._codes.introduce(number) or self._codes.explain(number):
            return True
        # The first number in the same sentence, as in "the cvv of the company card is 123".
        gap = self._codes.gap_before(number, BESIDE)
        follows = gap is not None and (
            not re.search(r"[\d\[.?!,;]", gap) or bool(FILLER.fullmatch(_INTERJECTION.sub("", gap)))
        )
        return length <= 4 and (follows or self._codes.gap_after(number, 1) == " ")

    def _measure(self, number: Span) -> tuple[int, int]:
        """How many letters and digits it has, and how many digits."""
        written = self._text[slice(*number)]
        return sum(map(str.isalnum, written)), sum(map(str.isdigit, written))


def _find_passwords(text: str) -> Iterator[Span]:
    for word in vocabulary.PASSWORD.finditer(text):
        before = _PASSWORD_BEFORE.search(text, max(word.start() - 100, 0), word.start())
        if before and _UNLIKE_A_WORD.search(before[1]):
            yield before.span(1)
        elif (after := _PASSWORD_AFTER.match(text, word.end())) and _is_password(after):
            yield after.span("password")


def _is_password(found: re.Match[str]) -> bool:
    password = found["password"]
    if password.startswith(REMOVED) or len(password) < 4:
        return False
    if found["verb"]:
        return " " in password or not vocabulary.NOT_A_PASSWORD.fullmatch(password.rstrip("?!"))
    return bool(_UNLIKE_A_WORD.search(vocabulary.blank_dates_and_prices(password)))
