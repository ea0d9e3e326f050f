"""The hotels: which exist, what they charge and what they have sold."""
