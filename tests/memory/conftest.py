import pytest

from deep_inquire.memory import Memory
from deep_inquire.settings import Settings


@pytest.fixture
def memory(monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "true")
    return Memory(Settings())
