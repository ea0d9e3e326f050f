"""One protocol for each kind of supplier, and one adapter for each supplier."""
