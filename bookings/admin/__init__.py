from bookings.admin import absences, bookings, cases, faq

__all__ = ["absences", "bookings", "cases", "faq"]
