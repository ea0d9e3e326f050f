"""Buying what a quote lists, and undoing it when that fails. `decide` is the plan."""
