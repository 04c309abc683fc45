"""The one exception that is shown to users as it is."""


class UserError(ValueError):
    """A mistake that the user can mend. Its message is one line that names the cause."""


class CodeError(UserError):
    """A mistake in the user's own code, told in a few lines."""


def describe(error: BaseException) -> str:
    """Any failure, for a person: one line, unless it quotes their code."""
    if isinstance(error, CodeError):
        return str(error)
    if isinstance(error, UserError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = f"unexpected {type(error).__name__}: {error}"
    return " ".join(text.splitlines())
