class UserError(Exception):
    """A problem that the user can fix. The command prints the message as one line and exits non-zero."""
