"""People, their roles and profiles, and their API tokens."""
