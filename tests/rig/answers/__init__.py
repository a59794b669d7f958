"""The model's JSON replies: a file for each schema title, in snake case, with `answer(chat)`."""
