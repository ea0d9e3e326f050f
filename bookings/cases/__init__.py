"""Cases: the work that only a person at the travel desk can do."""
