import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire.settings import Settings
from deep_inquire.text.decoding import decode_text
from deep_inquire.text.words import terms


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Größe: 5 €\n“café”", e) for e in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        ("A produção não parou", "cp1252"),
        ("营业收入增长了百分之五", "gbk"),
        ("name=模型", "gbk"),
        ("売上高はとても増えました", "cp932"),
        ("Była to mała spółka, która rosła", "cp1250"),
        ("Tržby společnosti vzrostly o čtyři procenta, řekl ředitel.", "cp1250"),
        ("Şirketin satışları geçen yıla göre yüzde beş arttığı açıklandı.", "cp1254"),
        ("公司第三季度營業收入同比增長百分之十五", "big5"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding)) == text


def test_a_declared_encoding_counts_only_when_the_bytes_are_not_utf8():
    assert decode_text("Привет".encode("koi8-r"), "koi8-r") == "Привет"
    assert decode_text("café".encode(), "iso-8859-1") == "café"
    assert decode_text("café".encode("cp1252"), "no-such-codec") == "café"


def test_a_stray_byte_does_not_garble_a_page_that_declares_utf8():
    assert decode_text("Müller, Köln ".encode() + b"\xa9", "utf-8") == "Müller, Köln \ufffd"


def test_a_declared_charset_means_what_it_does_in_a_browser():
    assert decode_text("“5 €”".encode("cp1252"), "ISO-8859-1") == "“5 €”"


def test_colour_codes_and_padding_do_not_make_text_binary():
    assert decode_text("\x1b[31mKöln\0\0\x1a".encode()) == "\x1b[31mKöln"


def test_binary_data_is_refused():
    with pytest.raises(ValueError, match="not text"):
        decode_text(bytes(range(256)) * 4)


@given(st.text(st.characters(categories=("L", "N", "P", "Zs"))))
def test_marked_text_survives(text):
    assert all(decode_text(text.encode(e)) == text for e in ("utf-8-sig", "utf-16"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "gbk"])
def test_settings_saved_on_windows(home, tmp_path, encoding):
    home.mkdir()
    (home / "config.yaml").write_bytes("# 设置\r\nmax_documents: 7\r\n".encode(encoding))
    line = "DEEP_INQUIRE_DOCUMENT_INDEX_DAYS=3\r\n# 设置\r\n"
    (tmp_path / "work" / ".env").write_bytes(line.encode(encoding))
    assert (Settings().max_documents, Settings().document_index_days) == (7, 3)


def test_terms_ignore_case_endings_and_accents():
    assert terms("The Cafés' REVENUES in FY23") == terms("cafe revenue 2023")
    assert terms("公司的营业收入") == ["公司", "营业", "业收", "收入"]
