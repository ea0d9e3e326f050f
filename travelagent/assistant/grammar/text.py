"""A message being read, and the patterns that read it.

A pattern is a regular expression over tokens instead of letters, so one serves every language:

    day of? month           three tokens, by their tags; the second is optional
    to|from                 either tag
    name+capital!weekday    the first two tags, and not the third
    last=day                a label, to tell two tokens with one tag apart
    at [ hour ] (?! month)  only the part in brackets is matched; the rest is its setting
    _                       any token
    ( a / b c )             either sequence
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from typing import Any

from travelagent.assistant.grammar.tokens import Token, scan
from travelagent.assistant.languages import Language, Tags

SENTENCE = ("stop",)
CLAUSE = ("stop", "comma", "and", "but", "so", "because", "then", "open", "close", "pause")
_REACH = 25
"""How many tokens from a value its cue can be. The limit keeps the time of reading linear."""
_SYNTAX = re.compile(r"\(\?[!=]|\{[\d,]+\}|(?:\w+=)?\w[\w|+!]*|\S")
_SHAPE = ("glued", "capital", "upper", "lower")


@dataclass(frozen=True)
class Match:
    tokens: list[Token]
    """Those in the pattern's brackets."""
    parts: dict[str, Token]
    """The same, by label, or else by each tag that the pattern asked for."""

    def __contains__(self, label: str) -> bool:
        return label in self.parts

    def __getitem__(self, label: str) -> Any:
        return self.parts[label][label]

    def get(self, label: str, default: Any = None) -> Any:
        return self[label] if label in self.parts else default


class Text:
    def __init__(self, typed: str, language: Language) -> None:
        self.typed, self.language = typed, language
        self.tokens = scan(typed, language)
        self._changed()

    def words(self, tokens: Sequence[Token]) -> str:
        return self.typed[tokens[0].start : tokens[-1].end]

    def quote(self, token: Token) -> str:
        return self.typed[token.start : token.end]

    def tagged(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.has(*tags)]

    def between(self, first: Token, last: Token) -> list[Token]:
        return self.tokens[first.index + 1 : last.index]

    def before(self, token: Token, until: Sequence[str] = CLAUSE) -> list[Token]:
        """The tokens that lead up to one, the nearest first."""
        earlier = self.tokens[max(0, token.index - _REACH) : token.index]
        return list(takewhile(lambda other: not other.has(*until), reversed(earlier)))

    def after(self, token: Token, until: Sequence[str] = CLAUSE) -> list[Token]:
        later = islice(self.tokens, token.index + 1, token.index + 1 + _REACH)
        return list(takewhile(lambda other: not other.has(*until), later))

    def around(self, token: Token, until: Sequence[str] = CLAUSE) -> list[Token]:
        return self.before(token, until) + self.after(token, until)

    def split(self, at: Sequence[str]) -> Iterator[list[Token]]:
        """Sentences or clauses, each with the token that ends it."""
        start = 0
        for token in self.tokens:
            if token.has(*at) or token is self.tokens[-1]:
                yield self.tokens[start : (start := token.index + 1)]

    def find(self, pattern: str) -> list[Match]:
        rule, labels, needed = _compiled(pattern)
        if not all(tags & self._present() for tags in needed):
            return []
        encoded, token_at = self._encoded()
        found, position, done = [], 0, 0
        while match := rule.search(encoded, position):
            start, end = match.span("body")
            # One match's body may be the next one's setting.
            position = max(end if start == match.start() else 0, match.start() + 1)
            if start < done or start == end:
                continue
            parts = {
                label: token
                for group, names in labels.items()
                if match.start(group) in token_at and match.end(group) > match.start(group)
                for token in [self.tokens[token_at[match.start(group)]]]
                for label in names
                if label in token or len(names) == 1
            }
            found.append(Match(self.tokens[token_at[start] : token_at[end]], parts))
            done = end
        return found

    def rewrite(self, pattern: str, build: Callable[[Match], Tags | None]) -> None:
        """Makes one token of each match, with the tags that `build` gives it, if it gives any."""
        built = ((match.tokens, build(match)) for match in self.find(pattern))
        self.join([(tokens, tags) for tokens, tags in built if tags])

    def join(self, runs: Sequence[tuple[Sequence[Token], Tags]]) -> None:
        for tokens, tags in reversed(runs):
            first, last = tokens[0], tokens[-1]
            shape = {tag: True for tag in _SHAPE if tag in first}
            name = " ".join(token.text for token in tokens)
            joined = Token(first.start, last.end, name, shape | tags)
            self.tokens[first.index : last.index + 1] = [joined]
        if runs:
            self._changed()

    def mark(self, pattern: str, **tags: Any) -> list[Match]:
        """Adds tags to the tokens of each match."""
        matches = self.find(pattern)
        self.tag((token for match in matches for token in match.tokens), **tags)
        return matches

    def tag(self, tokens: Iterable[Token], **tags: Any) -> None:
        for token in tokens:
            token.tags |= tags
            self._forget(token)

    def untag(self, tokens: Iterable[Token], *tags: str) -> None:
        for token in tokens:
            token.tags = {tag: value for tag, value in token.tags.items() if tag not in tags}
            self._forget(token)

    def use(self, *tokens: Token) -> None:
        self.tag(tokens, used=True)

    def take(self, pattern: str) -> list[Match]:
        """Uses each match up, so that no later rule can see its words."""
        matches = self.find(pattern)
        self.join([(match.tokens, {"used": True}) for match in matches])
        return matches

    def _changed(self) -> None:
        for index, token in enumerate(self.tokens):
            token.index = index
        self._cached: tuple[str, dict[int, int]] | None = None
        self._tags: set[str] | None = None

    def _forget(self, token: Token) -> None:
        self._cached = None
        if self._tags is not None:
            self._tags.update(token.tags)

    def _present(self) -> set[str]:
        if self._tags is None:
            self._tags = {tag for token in self.tokens for tag in token.tags}
        return self._tags

    def _encoded(self) -> tuple[str, dict[int, int]]:
        """The tokens as "< day hour num >< month >", and the token that starts at each offset."""
        if self._cached is None:
            codes, token_at, offset = [], {}, 0
            for token in self.tokens:
                token_at[offset] = token.index
                codes.append(f"< {' '.join(token.tags)} >")
                offset += len(codes[-1])
            self._cached = "".join(codes), token_at | {offset: len(self.tokens)}
        return self._cached


def first_with(tokens: Iterable[Token], *tags: str) -> Token | None:
    return next((token for token in tokens if token.has(*tags)), None)


@cache
def _compiled(pattern: str) -> tuple[re.Pattern[str], dict[str, list[str]], list[set[str]]]:
    """The expression, the labels of its groups, and tags without which it cannot match."""
    pieces = _SYNTAX.findall(pattern if "[" in pattern else f"[ {pattern} ]")
    source, labels, needed = [], {}, []
    opened: list[str] = []
    has_alternatives = in_body = False
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if piece.startswith("("):
            opened.append(piece)
        elif piece == ")":
            opened.pop()
        in_body = piece == "[" or (in_body and piece != "]")
        has_alternatives |= piece == "/" and not opened
        if not (piece[0].isalnum() or piece[0] == "_"):
            source.append({"(": "(?:", "[": "(?P<body>", "]": ")", "/": "|"}.get(piece, piece))
            continue
        label, _, atom = piece.rpartition("=")
        terms = re.findall(r"(!?)([a-z][\w|]*)", atom)
        choices = [tags for negation, tags in terms if not negation]
        banned = [tags for negation, tags in terms if negation]
        tests = [f"(?=[^>]* (?:{tags}) )" for tags in choices]
        tests += [f"(?![^>]* (?:{tags}) )" for tags in banned]
        group = f"g{len(source)}"
        source.append(f"(?P<{group}><{''.join(tests)}[^>]*>)")
        if in_body and not {"(?!", "(?="} & {*opened}:
            labels[group] = [label] if label else "|".join(choices).split("|")
        if not opened and not following.startswith(("?", "*", "{0")):
            needed += [set(tags.split("|")) for tags in choices]
    return re.compile("".join(source)), labels, [] if has_alternatives else needed
