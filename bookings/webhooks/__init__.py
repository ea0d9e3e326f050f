"""Suppliers' events. An event only makes the saga reread a record sooner than it would have."""
