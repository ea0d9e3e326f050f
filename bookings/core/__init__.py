"""The vocabulary of a booking: its states, errors, time limits and kinds of product."""
