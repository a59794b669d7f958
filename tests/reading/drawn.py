"""PDFs drawn by hand, for layouts and faults that a typesetter does not make."""

_FONTS = (
    "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> "
    # Its codes 1 and 2 draw "fi" and "fl", and its map to Unicode gives nothing for them.
    "/L << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 3 0 R "
    "/Encoding << /Differences [1 /fi /fl /ampersand] >> >> >>"
)
_NO_LETTERS = "begincmap 3 beginbfchar <01> <0000> <02> <0000> <03> <0000> endbfchar endcmap"
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
LOGO = SCAN.replace("612 0 0 792", "60 0 0 40")


def text(x, y, words, size=10, font="F"):
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET "


def rows(top, lefts, *cells):
    return "".join(
        text(x, top + 14 * number, cell)
        for number, row in enumerate(cells)
        for x, cell in zip(lefts, row, strict=False)
        if cell
    )


def drawn(*pages, forms=()):
    first = 4 + len(forms)
    names = " ".join(f"/X{number} {4 + number} 0 R" for number in range(len(forms)))
    resources = f"/Resources << {_FONTS} /XObject << {names} >> >>"
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        _stream(_NO_LETTERS),
        *(_stream(form, f"/Subtype /Form /BBox [0 0 612 792] {resources}") for form in forms),
    ]
    for page in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page /Parent 2 0 R {resources} {contents} >>", _stream(page)]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode("latin-1")


def endless():
    """A few kilobytes that draw ten million million forms."""
    return drawn("/X13 Do", forms=["q Q " * 200, *(f"/X{n} Do " * 10 for n in range(13))])


def _stream(content, details=""):
    return f"<< {details} /Length {len(content)} >>\nstream\n{content}\nendstream"
