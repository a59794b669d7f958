"""A saved email: its subject, sender, date, text, and the attachments that can be read."""

import email
import email.policy
from collections.abc import Callable, Iterator
from email.message import MIMEPart
from typing import Any

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.marks import listed
from deep_inquire.types.documents import Block, Heading, Paragraph

# Takes a part's bytes, its file name and its content type.
ReadPart = Callable[[bytes, str, str], Document]


def read_mail(data: bytes, read_part: ReadPart) -> Document:
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        if not any(name in message for name in ("from", "subject", "date", "content-type")):
            raise Unreadable("it has none of an email's headers")
        parts = list(_parts(message))
        sent = getattr(message["date"], "datetime", None)
        senders = getattr(message["from"], "addresses", ())
        subject = one_line(message["subject"])
    except (RecursionError, ValueError, LookupError, AttributeError) as error:
        raise Unreadable(f"it is a broken email ({error})") from error
    if len(parts) > limits.MAIL_PARTS:
        raise Unreadable(f"it has more than the limit of {limits.MAIL_PARTS} parts")
    blocks: list[Block] = []
    skipped = []
    size = 0
    for part in parts:
        if isinstance(part, Paragraph):
            blocks.append(part)
            continue
        content, name, content_type = part
        try:
            document = read_part(content, name, content_type)
        except Unreadable as error:
            document = Document(unread=str(error))
        limits.check_size(size := size + len(document.text), limits.TEXT_BYTES, "its text")
        blocks += [Heading(name, 2)] if name and document.blocks else []
        blocks += document.blocks
        skipped += [f"{name or 'its text'} ({document.unread})"] if document.unread else []
    return Document(
        title=subject,
        author="; ".join(one_line(one.display_name or one.addr_spec) for one in senders),
        date=sent.date() if sent else None,
        blocks=(Heading(subject), *blocks) if subject else tuple(blocks),
        unread=listed(skipped),
    )


def _parts(part: MIMEPart) -> Iterator[tuple[bytes, str, str] | Paragraph]:
    kind = part.get_content_type()
    inner: list[Any] = list(part.get_payload()) if part.is_multipart() else []
    if kind == "multipart/alternative":
        # The same words in several forms, of which HTML keeps the tables.
        inner = [body] if (body := part.get_body(("html", "plain"))) is not None else inner[:1]
    elif kind == "message/rfc822" and inner:
        told = (
            f"{name}: {inner[0][name]}" for name in ("From", "Date", "Subject") if name in inner[0]
        )
        yield Paragraph(one_line(f"Forwarded message. {'; '.join(told)}"))
    for one in inner:
        yield from _parts(one)
    is_decoration = kind.startswith("image/") and not part.is_attachment()
    content = None if part.is_multipart() or is_decoration else part.get_payload(decode=True)
    if isinstance(content, bytes) and content.strip() and not kind.endswith("-signature"):
        charset = part.get_content_charset("")
        yield content, one_line(part.get_filename()), f"{kind}; charset={charset}"
