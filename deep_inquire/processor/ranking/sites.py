"""How far a site is trusted, from sites.yaml and the user's additions to it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deep_inquire.errors import UsageError
from deep_inquire.processor.ranking.urls import is_under, is_under_any
from deep_inquire.text.decoding import decode_text
from deep_inquire.text.sites import host_of

_ROLES = ("portal", "sponsored", "unsafe")
_Share = Annotated[float, Field(ge=0, le=1)]


class SiteClass(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tier: Annotated[int, Field(ge=1, le=3)] = 3
    credibility: _Share = 0.55
    authority: _Share = 0.4
    sites: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


class Sites:
    def __init__(self, home: Path) -> None:
        self._classes: dict[str, SiteClass] = {}
        self._class_of_site: dict[str, str] = {}
        self._class_of_name: dict[str, str] = {}
        self._with_role: dict[str, list[str]] = {role: [] for role in _ROLES}
        self._load(Path(__file__).with_name("sites.yaml"))
        if (home / "sites.yaml").exists():
            self._load(home / "sites.yaml")

    def has_role(self, url: str, role: str) -> bool:
        return is_under_any(url, self._with_role[role])

    def class_of(self, url: str, publishers: Iterable[str] = (), canonical: str = "") -> SiteClass:
        """Only a known portal is believed about who published a page."""
        own = self._name_for(url)
        if not self.has_role(url, "portal"):
            return self._classes[own]
        if host_of(canonical) and not self.has_role(canonical, "portal"):
            return self._classes[self._name_for(canonical)]
        labels = host_of(url).split(".")
        for name in (publisher.casefold().strip() for publisher in publishers):
            is_the_portal = any(word in labels[-2:-1] for word in name.replace(".", " ").split())
            if name and not is_the_portal:
                known = self._class_of_name.get(name)
                return self._classes[known or self._name_for(f"https://{name}")]
        return self._classes[own]

    def _name_for(self, url: str) -> str:
        host = host_of(url)
        matches = [
            site
            for site in self._class_of_site
            if site.partition("/")[0] in host and is_under(url, site)
        ]
        return self._class_of_site[max(matches, key=len)] if matches else "other"

    def _load(self, path: Path) -> None:
        for name, given in _read_classes(path).items():
            earlier = self._classes.get(name, SiteClass())
            self._classes[name] = earlier.model_copy(update=given.model_dump(exclude_unset=True))
            sites = [site.lower().split("://")[-1].lstrip("*.") for site in given.sites]
            sites = [site.removeprefix("www.") for site in sites]
            if name in _ROLES:
                self._with_role[name] += sites
            else:
                self._class_of_site |= dict.fromkeys(sites, name)
                self._class_of_name |= dict.fromkeys(map(str.casefold, given.names), name)


def _read_classes(path: Path) -> dict[str, SiteClass]:
    try:
        classes: Any = yaml.safe_load(decode_text(path.read_bytes())) or {}
        if not isinstance(classes, dict):
            raise UsageError(f"{path} must hold classes of sites, as `unsafe: {{sites: [a.com]}}`")
        return {name: SiteClass.model_validate(fields) for name, fields in classes.items()}
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "a class"
        raise UsageError(f"Bad entry in {path}, at {place}: {first['msg']}") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise UsageError(f"Cannot read {path}: {' '.join(str(error).split())}") from error
