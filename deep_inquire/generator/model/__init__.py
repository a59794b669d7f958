"""The model's calls, from prompt to checked text."""
