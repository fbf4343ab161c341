"""Errors that are shown to people as one message, without a traceback."""


class NightwikiError(Exception):
    """Something failed for a reason that the message names. Exit status 1."""


class UsageError(NightwikiError):
    """The call or the configuration is wrong. Exit status 2."""
