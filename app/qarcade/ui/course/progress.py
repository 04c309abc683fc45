"""How far the user has come in each lesson. It is kept with the window's preferences."""

from qarcade.core.errors import UserError, describe
from qarcade.ui.course.lesson import Lesson
from qarcade.ui.shell import Shell

RIGHT, WRONG, MET = "right", "wrong", "met"


class Progress:
    def __init__(self, shell: Shell, lesson: Lesson) -> None:
        self._shell, self._preferences, self._lesson = shell, shell.preferences, lesson
        self._key = f"lesson: {lesson.title}"

    @property
    def marks(self) -> dict[str, str]:
        """By each page's number. The last page, the summary, is met by being read."""
        marks = self._preferences.notes.get(self._key)
        return marks if isinstance(marks, dict) else {}

    def mark_of(self, page: int) -> str:
        return str(self.marks.get(str(page), ""))

    @property
    def tasks(self) -> list[int]:
        """The pages that ask for something or, if none does, the summary."""
        pages = self._lesson.pages
        return [n for n, page in enumerate(pages) if page.prediction or page.challenge] or [
            len(pages)
        ]

    @property
    def is_done(self) -> bool:
        return all(self.mark_of(page) for page in self.tasks)

    @property
    def resume_at(self) -> int:
        """The page after the last of the tasks that were done in order."""
        page = 0
        for task in self.tasks:
            if not self.mark_of(task):
                return page
            page = task + 1
        return 0

    def note(self, page: int, mark: str) -> None:
        """Only the first try at a prediction counts."""
        if self.mark_of(page):
            return
        self._preferences.notes[self._key] = {**self.marks, str(page): mark}
        try:
            self._preferences.save()
        except (UserError, OSError) as error:  # the lesson can go on without
            self._shell.notify(f"Your progress could not be saved: {describe(error)}")
