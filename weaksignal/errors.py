"""Errors that a user can act on. Each message names the cause and the fix."""


class WeakSignalError(Exception):
    """The base of every error that this package raises on purpose."""


class SettingsError(WeakSignalError):
    """A setting or argument is missing, unknown or out of range."""


class LapsedError(SettingsError):
    """The signal was in an earlier run, and is not in the latest."""


class SourceError(WeakSignalError):
    """A source cannot be found or read."""


class StoreError(WeakSignalError):
    """The store cannot be opened, read or written."""


class MissingStudyError(StoreError):
    """Nothing has been stored there yet."""


class OutdatedError(StoreError):
    """Another command has changed what a result was being computed from."""


class AnalysisError(WeakSignalError):
    """The stored documents cannot answer what was asked."""


class DeliveryError(WeakSignalError):
    """A digest has not reached all its recipients. It is kept for the next attempt."""


class WritingError(WeakSignalError):
    """The language model cannot be reached, or its answers cannot be used."""
