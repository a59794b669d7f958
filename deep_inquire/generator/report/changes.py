"""The section that leads a repeated run's report."""

import re

from deep_inquire.blocks.building import cite, items, paragraph, separated
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.text.keys import KEY, WRITTEN
from deep_inquire.types.blocks import Line

_MOST_CHANGES = 20
_SCHEME = re.compile(r"https?://(?:www\.)?")  # a report drops any address that is no citation
_CHANGE = re.compile(
    rf"\A(?:(New|Moved|Reversed|Changed|Gone): )?(.*?)((?: ?{WRITTEN})*)\Z", re.DOTALL
)


def what_changed(material: Material) -> Prose:
    changes, say = material.brief.changes or (), material.say
    listed = [_worded(material, change) for change in changes[:_MOST_CHANGES]]
    if len(changes) > _MOST_CHANGES:
        listed.append(say.line("more", count=len(changes) - _MOST_CHANGES))
    listed += [
        say.line("change_unread", text=_SCHEME.sub("", source)) for source in material.brief.unread
    ]
    return joined(items(listed) or paragraph(say("no_changes")))


def _worded(material: Material, change: str) -> Line:
    [(kind, text, keys)] = _CHANGE.findall(change)
    shown = separated([_SCHEME.sub("", text), cite(*KEY.findall(keys))], " ")
    return material.say.line(f"change_{kind.lower()}", text=shown) if kind else shown
