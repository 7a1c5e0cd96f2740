"""The exceptions that are not Python's own."""


class Refused(Exception):
    """The question is sound, but needs more time or memory than is allowed.

    Attributes:
        seconds: The planned time of a count. It is None for work that has no plan.
        memory_bytes: Its planned memory, or None.
    """

    __module__ = "lockcount"

    def __init__(self, message: str, seconds: float | None = None, memory_bytes: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds
        self.memory_bytes = memory_bytes


class CheckFailed(Exception):
    """A double check, or a check on a checkpoint, has failed. No count can be trusted then."""

    __module__ = "lockcount"
