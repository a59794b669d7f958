"""The server."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt, SecretStr

from deep_inquire.settings.fields import AsJson, Section


def _check_token(token: SecretStr | None) -> SecretStr | None:
    text = token.get_secret_value() if token else None
    if text is not None and not (len(text) >= 16 and all("!" <= c <= "~" for c in text)):
        raise ValueError("a token is at least 16 ASCII characters, with no spaces")
    return token


class ServingSettings(Section):
    token: Annotated[SecretStr | None, AfterValidator(_check_token)] = None
    serve_host: str = "127.0.0.1"
    serve_port: Annotated[int, Field(ge=0, le=65535)] = 8000
    serve_folders: Annotated[dict[str, Path], AsJson] = Field(default_factory=dict)
    serve_runs_at_once: PositiveInt = 64
    serve_requests_a_minute: PositiveInt = 600  # that change something, from one address
    mcp_wait_seconds: Annotated[float, Field(gt=0, le=86400)] = 45.0  # then a tool gives a handle
    serve_upload_mb: PositiveInt = 50
    serve_uploads_total_mb: PositiveInt = 2000
