"""What people are told: replies, e-mail, calendars and receipts."""
