"""Bytes to text, however the file was saved."""

import re


def decode_text(data: bytes, declared: str = "") -> str:
    """The text of `data`, with newlines as LF. Raises ValueError if it is not text.

    `declared` is the charset that a header or tag names. Servers name one by default, so it
    yields to bytes that are plainly Unicode.
    """
    import chardet
    import webencodings

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(data, encoding_era=in_use, max_bytes=len(data) + 1, prefer_superset=True)
    encoding = found["encoding"] or "utf-8"  # a few control codes pass for binary data
    named = webencodings.lookup(declared)
    if named and not data.isascii() and not encoding.lower().startswith("utf"):
        text: str = named.codec_info.decode(data, "replace")[0]
    else:
        text = data.decode(encoding, "replace")
    text = text.rstrip("\x00\x1a")
    if not found["encoding"] and re.search("[\x00\ufffd]", text):
        raise ValueError("it is not text")
    return re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\ufeff", "").replace("\x00", "")
