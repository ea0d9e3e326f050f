from bookings.admin import bookings, cases, faq

__all__ = ["bookings", "cases", "faq"]
