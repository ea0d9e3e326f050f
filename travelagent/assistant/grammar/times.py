"""Times of day, and what each limits: a take-off, a landing, or the appointment itself."""

from collections.abc import Iterator
from datetime import time
from typing import Any, NamedTuple

from travelagent.assistant.grammar.directions import direction_of
from travelagent.assistant.grammar.refusals import is_negated
from travelagent.assistant.grammar.text import SENTENCE, Match, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.languages import Tags
from travelagent.assistant.proposal import TimeLimit, Wish

_LEAD = "at|before|after|by|around|since"
_BARE = "(?! dash? unit|person|ticket|bag|counted|month|currency|scale|of_us|ordinal|date|hotel)"
_HOUR = "hour|clock|dotted_clock and_half?"
_CLOCKS = (
    "half_past|half_to hour oclock?",
    f"{_HOUR} ( meridiem / oclock minutes=digits_2+glued? and_half? meridiem? )",
    "clock / noon",
    f"[ {_HOUR} ] through|and the? time",
    f"between the? [ hour ] and the? hour|dotted_clock {_BARE}",
    f"{_LEAD} around|the{{0,2}} [ {_HOUR} ] {_BARE} (?! through date|ordinal)",
    f"occasion|start is [ {_HOUR} ] {_BARE}",
    f"{_LEAD}|leave|arrive [ digits_4!year ] (?! currency|per)",
    f"occasion|start|end _!stop|comma|date{{0,3}} maybe_at dash? [ {_HOUR} ] {_BARE}",
    f"occasion _!stop|comma{{0,5}} from|is|between [ {_HOUR} ] through|and hour {_BARE}",
    f"time through|and the? [ {_HOUR} ] {_BARE}",
    "[ dotted_clock ] start|occasion",
    "dotted_clock+hours",
)
PARTS_OF_DAY: dict[str | None, tuple[time | None, time | None]] = {
    "dawn": (None, time(9)),
    "morning": (None, time(12)),
    "midday": (time(11), time(14)),
    "afternoon": (time(12), time(18)),
    "after_lunch": (time(13), None),
    "evening": (time(17), None),
    "night": (time(18), None),
    "not_early": (time(8), None),
    "not_late": (None, time(20)),
    None: (None, None),
}
_SLACK_HOURS = 2
_EVENTS = ("arrive", "leave", "fly", "flight", "rail", "go", "back", "out")
_ELSE = ("occasion", "start", "end", "check_in", "check_out", "need")


class Clock(NamedTuple):
    hour: int
    minute: int
    is_exact: bool
    """False where it could be morning or afternoon."""

    def meant(self, *, afternoon_until: int = 5) -> time:
        """Nobody means 3 in the morning by "after 3"."""
        is_afternoon = not self.is_exact and 1 <= self.hour <= afternoon_until
        return time(self.hour + 12 * is_afternoon, self.minute)


def find_clocks(text: Text) -> None:
    """Tags each as `time`. It runs before most dates, so that the 9 of "after 9" is no day."""
    for pattern in _CLOCKS:
        text.rewrite(pattern, _clock)
    text.rewrite("time in|of|at|on|for{0,2} the? daypart!date", _in_part_of_day)


def _clock(match: Match) -> Tags | None:
    if "digits_4" in match:
        hour, minute = divmod(match.tokens[0]["num"], 100)
    else:
        plain = (match.get("hour", match.get("noon")), 0)
        hour, minute = match.get("clock") or match.get("dotted_clock") or plain
    if "minutes" in match:
        minute = match.parts["minutes"]["num"]
    if match.parts.keys() & {"half_past", "half_to", "and_half"}:
        hour, minute = hour - ("half_to" in match), 30
    if (half := match.get("meridiem")) is not None and hour <= 12:
        hour = hour % 12 + half
    hour, minute = (23, 59) if hour == 24 else (hour, minute)
    exact = half is not None or match.tokens[0].text.startswith("0") or hour > 11
    return {"time": Clock(hour, minute, exact)} if hour < 24 and minute < 60 else None


def _in_part_of_day(match: Match) -> Tags:
    clock: Clock = match["time"]
    later = match["daypart"] in ("afternoon", "evening", "night") and clock.hour < 12
    return {"time": Clock(clock.hour + 12 * later, clock.minute, is_exact=True)}


def read_times(text: Text) -> dict[str, Any]:
    """Runs once the days have their roles, which tell the way out from the way home."""
    found: dict[str, Any] = {"times": list(_parts_of_day(text)), "wishes": []}
    ranges = {
        match.tokens[0]: match.tokens[-1] for match in text.find("time through|and the? time")
    }
    text.mark("[ time ] _!stop{0,6} not filler? fly|leave|go then", engaged=True)
    for token in text.tagged("time"):
        if "used" in token:
            continue
        last, subject = ranges.get(token), _subject(text, token)
        is_ruled_out = "engaged" in token or (is_negated(text, token) and not _side(text, token))
        is_appointment = subject.has("occasion", "start", "end") or _is_a_meeting(text, token)
        if is_appointment and "engaged" not in token:
            found |= _of_appointment(token, last, ends="end" in subject)
        elif subject.has(*_ELSE) and "engaged" not in token:
            continue
        elif is_ruled_out:
            refused = Wish(words=text.quote(token), field="avoided_departures")
            direction = direction_of(text, token) or "outbound"
            found["wishes"].append(
                refused.replace(value=token["time"].meant(), direction=direction)
            )
        else:
            found["times"].append(_limit(text, token, last, subject))
        text.use(token, last or token)
    return found


def _subject(text: Text, token: Token) -> Token:
    """The word that says what happens at a time. The token itself, if there is none."""
    if first_with(text.after(token)[:1], "in", "at") and first_with(
        text.after(token)[1:2], "place"
    ):
        lead = text.before(token)
        if not first_with(lead, *_ELSE, "leave"):
            return Token(token.start, token.end, token.text, {"arrive": True})
    following = [word for word in text.after(token)[:3] if not word.has("time", "through")][:2]
    named_after = first_with(following[:1], "occasion", "start", "end", "flight", "rail", "arrive")
    in_clause = first_with(text.before(token), *_EVENTS, *_ELSE)
    if in_clause and in_clause.has("back", "flight", "out"):
        in_clause = first_with(text.around(token), "arrive") or in_clause
    verb_after = first_with(text.after(token), "arrive", "leave", "end", "start")
    verb_after = verb_after or (None if in_clause else first_with(text.after(token), "occasion"))
    earlier = first_with(text.before(token, SENTENCE), *_EVENTS, *_ELSE[:3])
    if verb_after and in_clause and not in_clause.has("back", "out", "fly", "go", "flight"):
        verb_after = None
    return named_after or verb_after or in_clause or earlier or token


def _is_a_meeting(text: Text, token: Token) -> bool:
    """As in "for a 2pm", and in "he testifies at 2": what happens then is no journey."""
    lead, rest = text.before(token), text.after(token)
    if first_with(
        [*lead, *rest[:1]], "fly", "flight", "rail", "leave", "back", "out", "need", "hotel"
    ):
        return False
    if len(lead) > 1 and "a" in lead[0] and "for" in lead[1]:
        return True
    is_told = first_with(lead[1:4], "unknown", "it", "background", "tells") and not first_with(
        lead, "used", "arrive", "go"
    )
    return bool(first_with(lead[:1], "at") and is_told)


def _of_appointment(token: Token, last: Token | None, *, ends: bool) -> dict[str, time]:
    if last:
        return {
            "starts_at": token["time"].meant(),
            "ends_at": last["time"].meant(afternoon_until=8),
        }
    if ends:
        return {"ends_at": token["time"].meant(afternoon_until=8)}
    return {"starts_at": token["time"].meant(afternoon_until=6)}


def _side(text: Text, token: Token) -> str | None:
    """Either "after" or "before", with any negation applied: "not before 9" is after 9."""
    lead = [word for word in text.before(token) if not word.has("the", "around", "at", "filler")]
    cue = first_with(lead[:1], "before", "after", "by", "since", "through")
    if trailing := first_with(text.after(token, SENTENCE)[:1], "or_later", "or_earlier"):
        return "after" if "or_later" in trailing else "before"
    if cue is None or ("to" in cue and not cue.has("by", "after")):
        extreme = first_with(lead[:3], "or_later", "or_earlier")
        return None if extreme is None else "after" if "or_later" in extreme else "before"
    negated = sum("not" in word for word in text.before(cue)[:6]) % 2 == 1
    return "after" if cue.has("after", "since") != negated else "before"


def _limit(text: Text, token: Token, last: Token | None, subject: Token) -> TimeLimit:
    direction, side = direction_of(text, token) or "outbound", _side(text, token)
    lead = text.before(token)
    is_evening = any(word.tags.get("daypart") in ("evening", "night") for word in lead[:3])
    at = token["time"].meant(
        afternoon_until=11 if is_evening else 7 if direction == "homeward" else 5
    )
    # "Home by six" is a landing, and "back on Friday after five" a take-off.
    is_due = side == "before" and "leave" not in subject and direction == "homeward"
    is_due = is_due and bool(first_with(lead[:2], "by") or first_with(lead[:3], "home"))
    is_due = is_due or (
        side == "before" and bool(first_with(lead[1:2], "in")) and "leave" not in subject
    )
    limit = TimeLimit(
        words=text.quote(token),
        direction=direction,
        event="arrive" if "arrive" in subject or is_due else "depart",
    )
    if last:
        until = last["time"].meant(afternoon_until=11 if at.hour > last["time"].hour else 5)
        return limit.replace(after=at, before=until)
    if side or (limit.event == "arrive" and not first_with(lead[:1], "around")):
        return limit.replace(**{side or "before": at})
    after, before = around(at)
    return limit.replace(after=after, before=before)


def around(at: time) -> tuple[time | None, time | None]:
    """The limits of "at about nine", as far as they fall on the same day."""
    earliest, latest = at.hour - _SLACK_HOURS, at.hour + _SLACK_HOURS
    return (
        at.replace(hour=earliest) if earliest >= 0 else None,
        at.replace(hour=latest) if latest < 24 else None,
    )


def _parts_of_day(text: Text) -> Iterator[TimeLimit]:
    for token in text.tagged("daypart"):
        if _limits_a_journey(text, token):
            text.use(token)
            event = first_with(text.before(token), *_EVENTS)
            after, before = PARTS_OF_DAY[token["daypart"]]
            yield TimeLimit(
                words=text.quote(token),
                direction=direction_of(text, token) or "outbound",
                event="arrive" if event and "arrive" in event and "date" not in token else "depart",
                after=after,
                before=before,
                is_rough=True,
            )


def _limits_a_journey(text: Text, token: Token) -> bool:
    """Not so for a morning's meeting, a night at the hotel, or "the night before"."""
    lead = text.before(token)
    if is_negated(text, token) or token.has("occasion_day", "refused"):
        return False
    if first_with(text.after(token)[:1], *_ELSE, "unknown", "background"):
        return False
    if "role" in token:
        return token["daypart"] != "night" or not token["date"].plus_days
    if day := first_with(lead[:3], "date"):
        return "role" in day
    subject = first_with(lead, *_EVENTS, *_ELSE, "hotel", "stay", "unknown", "narrated")
    return not token.has("unit_night", "narrated") and (subject is None or subject.has(*_EVENTS))
