"""Reads the files that travel managers bring: hotel caps and exchange rates. No Django."""
