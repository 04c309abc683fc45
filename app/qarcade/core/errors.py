"""The one exception that is shown to users as it is."""


class UserError(ValueError):
    """A mistake that the user can mend. Its message is one line that names the cause."""
