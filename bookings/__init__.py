"""The agent: a state machine that books trips, and a saga that undoes what a failure leaves."""
