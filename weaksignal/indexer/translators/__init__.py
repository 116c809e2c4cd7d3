"""What turns words into vectors, or into other words."""

from weaksignal.errors import WeakSignalError


class NoTranslator(WeakSignalError):
    """The model or service cannot be had. Foreign documents are then left out."""
