"""The one exception that users see without a traceback."""


class VosflowError(Exception):
    """A fault that the user can mend. The message names the file or key, and the remedy."""
