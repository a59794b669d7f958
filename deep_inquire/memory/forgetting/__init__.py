"""Forgetting a thing everywhere in the home folder, and saying where it stays."""

from deep_inquire.memory.forgetting.choosing import Forgetting, Loss

__all__ = ["Forgetting", "Loss"]
