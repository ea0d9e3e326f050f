"""Changing and cancelling a trip that is booked."""
