"""The check in code, which every sentence passes."""
