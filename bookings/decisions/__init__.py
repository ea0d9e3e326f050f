"""The saga's rules: a snapshot in, the next action out. No database, clock or supplier."""
