"""The one way in which starting fails."""


class StartupError(Exception):
    """The service cannot start. The message is for the user, and names the cause and the cure."""
