"""Bytes to text, however the file was saved."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# As in browsers: these labels are mostly given to text in a superset of what they name.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_SAMPLE = 100_000


def decode_text(data: bytes, declared: str = "") -> str:
    """The text of `data`, with newlines as LF. Raises ValueError if it is not text.

    `declared` is the encoding that a header or tag names. It is often wrong, so it counts only
    when the bytes have no mark and are not UTF-8.
    """
    text = _decode(data, declared).rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    if len(re.findall(r"[\x00-\x06\x0e-\x19]", sample)) > 2 + len(sample) // 50:
        raise ValueError("it is not text")
    return re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\ufeff", "").replace("\x00", "")


def _decode(data: bytes, declared: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark) and encoding != "utf-8":
            return data.decode(encoding, "replace")
    if encoding := _unmarked_utf16(data[:_SAMPLE]):
        return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if (text := _mostly_utf8(data)) is not None:
        return text
    return data.decode(_known(declared) or _guess(data[:_SAMPLE]), "replace")


def _unmarked_utf16(sample: bytes) -> str:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < len(sample) / 10 or min(even, odd) * 4 >= max(even, odd):
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"


def _mostly_utf8(data: bytes) -> str | None:
    """UTF-8 with some Windows-1252 pasted in, which is common in pages and joined files."""
    text = data.decode("utf-8", "surrogateescape")
    stray = re.compile("[\udc80-\udcff]")
    strays = len(stray.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    # Double-byte text holds valid UTF-8 by chance, but next to its stray bytes, not apart.
    apart = len(re.findall("(?<![^\0-\x7f])[\xa0-\xff\u2010-\u20ac](?![^\0-\x7f])", text))
    if sound < 2 * strays and apart * 4 < strays:
        return None
    return stray.sub(lambda m: bytes([ord(m[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def _known(label: str) -> str:
    try:
        b" ".decode(label, "replace")  # refuses codecs that are not for text
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return ""
    return "" if name.startswith("utf") else _SUPERSETS.get(name, name)


def _guess(sample: bytes) -> str:
    """Rules for the common encodings first, since statistics fail on a few words."""
    japanese = sample.decode("cp932", "replace")
    if japanese.count("\ufffd") <= 1 and re.search("[ぁ-ヶ]{2}", japanese):
        return "cp932"
    runs = re.findall(rb"([A-Za-z]?)([\x80-\xff]+)([A-Za-z]?)", sample)
    latin = sum(len(run) for a, run, b in runs if len(run) == 1 or (len(run) < 4 and (a or b)))
    if latin * 2 >= sum(len(run) for _, run, _ in runs):
        # Central European letters are signs in Windows-1252, and signs are not inside words.
        central = len(re.findall(rb"[a-z][\xb3\xb9\xbf\x9f\xbe\x9d][a-z]", sample))
        return "cp1250" if central * 30 > len(runs) else "cp1252"
    chinese = re.sub("[\0-\x7f]", "", sample.decode("gb18030", "replace"))
    leads = chinese.encode("gb2312", "ignore")[::2]
    everyday = sum(lead <= 0xA3 or 0xB0 <= lead <= 0xD7 for lead in leads)
    could_be_korean = len(leads) > 20 and sum(lead > 0xC8 for lead in leads) * 20 < len(leads)
    if everyday >= 0.8 * len(chinese) and not could_be_korean:
        return "gb18030"
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else "cp1252"
