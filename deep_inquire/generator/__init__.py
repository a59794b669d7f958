"""Writes the thinking stages and the cited report. `ResearchGenerator` is public."""

from deep_inquire.generator.research_generator import ResearchGenerator

__all__ = ["ResearchGenerator"]
