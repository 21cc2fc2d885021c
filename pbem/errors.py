"""Errors that are somebody's mistake, and not a fault of ours."""


class RefusedError(Exception):
    """A refusal that changed nothing. Its message gives the cause, in words for whoever asked."""


class NotFoundError(RefusedError):
    pass


class TooOftenError(RefusedError):
    pass


class SettingError(RefusedError):
    pass
