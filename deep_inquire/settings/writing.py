"""Writing and checking the report."""

from deep_inquire.settings.fields import Section


class WritingSettings(Section):
    pass
