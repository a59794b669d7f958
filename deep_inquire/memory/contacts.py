"""Contact details. Rules cannot tell a private person's from a company's, so none are kept."""

import re

REMOVED = "(contact removed)"

_STREET = "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Way|Place|Terrace"
_CONTACT = re.compile(
    rf"""
    (?<![\w.+-])[\w.+-]+(?:@|\ ?[(\[]at[)\]]\ ?)[\w-]+(?:\.[\w-]+)+
    | (?<![\w+])\+\d(?:[ ()-]{{0,2}}\d){{7,14}}(?!\d|[.,]\d)
    | (?<![\d.,-])(?:\(\d{{3}}\)\ ?|\d{{3}}[-.])\d{{3}}[-.]\d{{4}}\b
    | (?<![\d.,-])\(?0\d{{1,4}}\)?[ -]\d{{3,4}}[ -]?\d{{3,4}}\b
    | (?i:\b(?:(?:tele)?phone(?:\ number)?|tel|mobile\ number|fax|whatsapp|call\ \w+\ (?:on|at))\b
        |电话|手机号?|電話)
      (?:\ is)?[ .:：]{{0,3}}\(?\d(?:[ ()-]{{0,2}}\d){{6,14}}
    | \b(?!(?:19|20)\d\d\ )\d{{1,5}}[A-Za-z]?\ (?!Wall\ )(?:[A-Z][\w']+\ ){{1,3}}(?:{_STREET})\b
    | \b[A-ZÄÖÜ]\w+(?:straße|strasse|weg|gata|veien)\ \d{{1,4}}\b
    """,
    re.VERBOSE,
)


def has_contact(text: str) -> bool:
    return bool(_CONTACT.search(text))


def without_contacts(text: str) -> str:
    return _CONTACT.sub(REMOVED, text)
