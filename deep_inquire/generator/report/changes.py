"""The section that leads a repeated run's report."""

import re

from deep_inquire.generator.markdown import bullets, inert
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.text.keys import WRITTEN

_MOST_CHANGES = 20
_CHANGE = re.compile(rf"\A(?:(New|Moved|Reversed): )?(.*?)((?: ?{WRITTEN})*)\Z", re.DOTALL)


def what_changed(material: Material) -> Prose:
    changes, say = material.brief.changes or (), material.say
    listed = [_worded(material, change) for change in changes[:_MOST_CHANGES]]
    if len(changes) > _MOST_CHANGES:
        listed.append(say("more", count=len(changes) - _MOST_CHANGES))
    return Prose(bullets(listed) or say("no_changes"))


def _worded(material: Material, change: str) -> str:
    [(kind, text, keys)] = _CHANGE.findall(change)
    shown = inert(text) + keys
    return material.say(f"change_{kind.lower()}", text=shown) if kind else shown
