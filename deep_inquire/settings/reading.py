"""Reading documents into passages."""

from deep_inquire.settings.fields import Section


class ReadingSettings(Section):
    pass
