"""Talking with plain MOFA agents, which send text and know nothing of our numbered messages."""
