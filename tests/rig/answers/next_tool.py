def answer(chat):
    return {"tool": "none", "input": "", "target": ""}
