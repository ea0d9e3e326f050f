from bookings.admin import absences, bookings, cases, faq, privacy

__all__ = ["absences", "bookings", "cases", "faq", "privacy"]
