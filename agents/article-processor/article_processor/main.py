"""The article-processor agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.joining import run_worker


def main() -> None:
    run_worker("article-processor", "processor")
