"""No edit that the rules set aside bears on the question."""


def answer(chat):
    return {"changes": []}
