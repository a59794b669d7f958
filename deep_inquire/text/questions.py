"""What a question must be, wherever it comes in."""

from deep_inquire.errors import UsageError
from deep_inquire.text.safety import strip_controls

LONGEST_QUESTION = 8000


def checked_question(question: str) -> str:
    question = strip_controls(question).strip()
    if not question:
        raise UsageError("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise UsageError(
            f"The question has {len(question):,} characters, and the limit is "
            f"{LONGEST_QUESTION:,}. Put long text in a file and pass it with --docs."
        )
    return question
