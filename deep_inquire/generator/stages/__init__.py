"""The stages of a run's text, and what each is to hold."""
