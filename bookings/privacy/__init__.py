"""Erasure, retention, and a person's copy of their own data."""
