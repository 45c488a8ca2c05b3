"""Exceptions and warnings for conditions that the user can fix. Messages are one line."""


class ParatypesError(Exception):
    """Base class of all expected errors. Any other exception indicates a bug."""


class InputError(ParatypesError, ValueError):
    """A text, request, row or file is invalid."""


class RetryableError(InputError):
    """A row failed because of a transient service fault, so a retry may succeed."""


class ModelError(ParatypesError):
    """A model is missing, damaged or in an unsupported format."""


class NotEnglishWarning(UserWarning):
    """An input does not seem to be English, the only language that the models support."""
