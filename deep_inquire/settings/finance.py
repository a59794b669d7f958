"""Financial data providers and calculation."""

from deep_inquire.settings.fields import Section


class FinanceSettings(Section):
    pass
