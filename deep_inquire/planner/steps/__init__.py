"""Carrying out a plan's steps, and finding what they left open."""
