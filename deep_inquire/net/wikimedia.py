"""Wikimedia's sites want to know how to reach whoever runs a robot."""

from deep_inquire.net.client import ROBOT_NAME
from deep_inquire.settings import Settings

SITES = (
    "wikipedia.org", "wikimedia.org", "wikidata.org", "wiktionary.org", "wikisource.org",
    "wikibooks.org", "wikiquote.org", "wikinews.org", "wikivoyage.org", "wikiversity.org",
    "mediawiki.org",
)  # fmt: skip
WANTS_CONTACT = "Wikimedia wants your email address or a URL in DEEP_INQUIRE_WIKIMEDIA_CONTACT"


def identification(settings: Settings) -> dict[str, str]:
    """The headers for these sites. No other is given the user's contact."""
    contact = settings.wikimedia_contact
    return {"User-Agent": f"{ROBOT_NAME}/0.1 ({contact})"} if contact else {}
