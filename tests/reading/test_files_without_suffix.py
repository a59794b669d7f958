import gzip

from deep_inquire.processor.documents import scan_documents
from deep_inquire.processor.extract import extract
from deep_inquire.settings import Settings

TERMS = "Each contributor grants you a patent licence."


def test_a_folders_text_files_are_read_whatever_their_names_lack(tmp_path):
    folder = tmp_path / "licences"
    folder.mkdir()
    for name in ("GPL-3", "Apache-2.0", "MPL-1.1", "Dr. Ng's notes"):
        (folder / name).write_text(f"{name}\n\n{TERMS}")
    (folder / "NOTICE").write_text(TERMS, encoding="utf-16")
    (folder / "changelog.gz").write_bytes(gzip.compress(TERMS.encode()))
    (folder / "2301.04104v2").write_bytes(b"%PDF-1.5\n\0\xff")
    (folder / "GPL").symlink_to("GPL-3")
    (tmp_path / "BSD").write_text(TERMS)
    (folder / "BSD").symlink_to(tmp_path / "BSD")
    (folder / "core").write_bytes(b"\x7fELF\2\1\1" + bytes(range(256)) * 4)
    (folder / "configure").write_text("#!/bin/sh\necho patent")
    (folder / "id_test").write_text("-----BEGIN OPENSSH PRIVATE KEY-----\nnot a key\n")
    (folder / "libz.so.1.2").write_text(TERMS)

    refs, problems = scan_documents([str(folder)], Settings())

    assert [ref.name for ref in refs] == [
        *("2301.04104v2", "Apache-2.0", "BSD", "Dr. Ng's notes"),
        *("GPL-3", "MPL-1.1", "NOTICE", "changelog.gz"),
    ]
    assert [problem.message for problem in problems] == [
        "Skipped configure, id_test: a program or a private key, not a document",
        "Skipped core: not text, and no suffix names a format",
        "Skipped libz.so.1.2: not a kind of file that is read",
    ]


def test_a_version_stays_in_the_name_that_stands_for_a_title():
    assert extract(TERMS.encode(), url="file:///licences/MPL-1.1").title == "MPL-1.1"
    assert extract(TERMS.encode(), url="file:///licences/MPL-1.1.txt").title == "MPL-1.1"
