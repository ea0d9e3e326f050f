"""Finds the ways to put a booked trip's problems right, before its traveler asks."""
