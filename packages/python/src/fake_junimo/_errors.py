class JunimoError(Exception):
    """A refusal in the stack's own words, or a stack that could not be started or reached."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The control API's: 400 for a wrong name or value, and 409 for a refusal."""


class VerificationError(JunimoError, AssertionError):
    """The journal lacks the expected calls. The message shows the nearest ones."""


class UnsettledWarning(UserWarning):
    """A command stands, but traffic kept the fakes so busy that its effect may not be visible yet."""
