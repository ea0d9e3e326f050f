"""Why a person's request was turned down. Raising one rolls back everything it began."""


class BookingError(Exception):
    """Its text is written for the person who asked; its code is stable, for programs."""

    def __init__(self, code: str, message: str, *, link: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.link = link
        """The page of another trip that stands in the way."""


class InvalidInputError(BookingError):
    """The request makes no sense in any state."""


class ConflictError(BookingError):
    """The booking's state, or its present quote or options, do not allow it."""


class NotAllowedError(BookingError):
    """This person may see the booking, but not do that to it."""
