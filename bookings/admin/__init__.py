from bookings.admin import bookings, cases

__all__ = ["bookings", "cases"]
