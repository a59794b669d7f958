"""The terminal-input agent, which is `deep-inquire terminal`. Its ports are in the README."""

import sys

from deep_inquire.cli import app


def main() -> None:
    sys.argv.insert(1, "terminal")
    app.main()
