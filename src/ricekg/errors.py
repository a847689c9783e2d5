"""The one exception that users are meant to see."""


class RicekgError(Exception):
    """Something the user can put right. The message names the cause and the remedy.

    The command line prints it without a traceback and exits with status 2.
    """
