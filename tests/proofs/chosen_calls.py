"""The enumeration of some of a scene's calls, where the rest are walked through elsewhere."""

from tests.proofs.enumeration import TOO_LATE, Script, bench, explore

FIRST, LAST = 0, -1


def may_open_a_case(script):
    operation, fault, options = script.fault
    landed_unpaid = operation == "flight.change" and options == TOO_LATE
    may_be_paid_later = (operation, fault) == ("payment.refund", "error")
    return fault in ("refuse", "authentication_required") or landed_unpaid or may_be_paid_later


def positions_of(events, calls):
    """Each of `calls` is an operation, and an index among the calls of that operation."""
    return [
        [position for position, event in enumerate(events) if event == operation][index]
        for operation, index in calls
    ]


def check(scene, calls, record_property, may_open_a_case=may_open_a_case, trigger=None):
    failures, count = [], 0
    with bench(scene, trigger=trigger) as run:
        for script, result in explore(run, scene, positions_of(run(Script()).events, calls)):
            count += 1
            needless = result.needless if may_open_a_case(script) else result.cases
            if findings := [*result.violations, *(f"needless Case: {case}" for case in needless)]:
                failures.append((script.fault, script.fault_at, script.crash_at, findings))
    record_property("runs", count)
    assert count
    assert not failures, "\n".join(map(str, failures))
