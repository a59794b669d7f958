"""The research loop."""

from deep_inquire.settings.fields import Section


class ResearchSettings(Section):
    pass
