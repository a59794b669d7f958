"""Search engines, the crawler and the ranking of sources."""

from deep_inquire.settings.fields import Section


class SearchSettings(Section):
    pass
