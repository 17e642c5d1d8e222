"""Errors that are shown as one message, which names the place, the cause and the way out."""


class DiscprojError(Exception):
    """The work could not be done, for a reason that the user can remove."""

    exit_status = 1


class InputError(DiscprojError):
    """A file, an argument or a setting is wrong."""

    exit_status = 2


class RivalRun(DiscprojError):
    """Another run is at work in the same folder."""
