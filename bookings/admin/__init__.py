from bookings.admin import absences, airline_credits, bookings, card, cases, faq, offices, privacy

__all__ = ["absences", "airline_credits", "bookings", "card", "cases", "faq", "offices", "privacy"]
