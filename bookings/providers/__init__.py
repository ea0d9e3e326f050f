"""The suppliers that are switched on, and the one way in which they are called."""
