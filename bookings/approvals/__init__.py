"""Quotes that wait for a manager."""
