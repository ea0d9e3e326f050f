"""`travelagent demo`: the whole product in one process, against simulated suppliers."""
