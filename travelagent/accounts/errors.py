class AccountError(Exception):
    """A request was refused and nothing changed. The message is for the person who asked."""
