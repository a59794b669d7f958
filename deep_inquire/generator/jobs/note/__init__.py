"""One page on a quarter. Code sets every figure, and a model may say what drove them."""

from functools import partial

from deep_inquire.generator.jobs.note import reasons, sections
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.stages.parts import Part
from deep_inquire.types.jobs import Job


def parts(material: Material, job: Job, by_model: bool) -> list[Part]:
    ask = reasons.ask(material) if by_model else None
    return [
        Part(by_code=partial(sections.opening, material)),
        Part(by_code=partial(sections.results, material), title="Results"),
        Part(by_code=partial(sections.segments, material), title="Segments"),
        Part(by_code=partial(sections.guidance, material), title="Guidance"),
        *([Part(by_code=Prose, ask=ask, title=reasons.TITLE)] if ask else []),
        Part(by_code=partial(reasons.quoted, material, few=bool(ask)), title=reasons.TITLE),
        Part(by_code=partial(sections.to_watch, material), title="What to watch"),
        Part(by_code=partial(sections.missing, material), title="Missing"),
    ]
