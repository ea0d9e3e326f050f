"""Searching the suppliers, and choosing which offers a traveler is shown."""
