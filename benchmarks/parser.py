"""The speed of the built-in parser, on its own examples or on the messages of CASES.

CASES holds conversations in the form that `travelagent parse` reads.
"""

import argparse
import hashlib
import json
import re
import resource
import statistics
import time
from datetime import date
from pathlib import Path

from travelagent.assistant import MAX_MESSAGE_LENGTH, Context, Dialogue, understand

CONTEXT = Context(today=date(2027, 1, 11), home_airport="ORD")
MESSAGES = [
    "Chicago to San Francisco, 9 to 12 February, with a hotel",
    "My wife and I want to fly from Paris to Lisbon tomorrow morning, nonstop, under 600 euros",
    "Could you get me a room at the Marlowe House in Boston for three nights from Tuesday?",
    "no wait, Barcelona",
    "Can I claim a bereavement fare afterwards?",
]
# Each is repeated up to a length, to load one part of the grammar as heavily as text can.
FILLERS = {
    "prose": "We met the team last spring and would like to go over the plan again soon. ",
    "requests": "Boston to Denver on 9 May, back on the 12th, 2 adults, under $900. ",
    "places": "from Palo Alto to Springfield to Xyzzyville ",
    "stops": "Boston for 2 nights then Denver on 5 May and ",
    "wishes": "no pets, smoking or flights nor Thai and shared rooms ",
    "numbers": "1 2/3 4-5 6th ",
    "capitals": "The Grand Old Duke Hotel Of ",
    "one word": "a",
}


def milliseconds(text: str, repeats: int = 1) -> float:
    """Of processor time, which other work on the machine disturbs least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        understand(text, Dialogue(), CONTEXT)
        times.append(1000 * (time.process_time() - start))
    return min(times)


def is_held_out(case_id: str) -> bool:
    """A third of the conversations. Cases cut from one conversation stay together."""
    conversation = re.sub(r"-t\d+.*", "", case_id)
    return int(hashlib.sha256(conversation.encode()).hexdigest(), 16) % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--held-out", type=Path, help="where to write the held-out third of CASES")
    arguments = parser.parse_args()
    messages = MESSAGES * 20
    if arguments.cases:
        cases = [json.loads(line) for line in arguments.cases.read_text().split("\n") if line]
        messages = [
            turn["text"] for case in cases for turn in case["turns"] if turn["speaker"] == "user"
        ]
        if arguments.held_out:
            held_out = (json.dumps(case) + "\n" for case in cases if is_held_out(case["id"]))
            arguments.held_out.write_text("".join(held_out))

    first = milliseconds(MESSAGES[0])
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"first message, which loads the places: {first:.0f} ms, peak {megabytes:.0f} MB")
    times = sorted(map(milliseconds, messages))
    print(
        f"{len(times)} messages: median {statistics.median(times):.1f} ms, "
        f"99th percentile {times[len(times) * 99 // 100]:.1f} ms, slowest {times[-1]:.1f} ms"
    )
    lengths = [MAX_MESSAGE_LENGTH // share for share in (8, 4, 2, 1)]
    print(f"{'characters':<12}" + "".join(f"{length:>10}" for length in lengths))
    for name, filler in FILLERS.items():
        row = (milliseconds((filler * length)[:length], repeats=3) for length in lengths)
        print(f"{name:<12}" + "".join(f"{figure:>7.1f} ms" for figure in row))


if __name__ == "__main__":
    main()
