"""A medium run's writing on the rig's timings, and what an inventing model gets past the checks.

python -m benchmarks.writing
"""

import asyncio
import re
import statistics
import time
from contextlib import aclosing

from deep_inquire.generator.writer import Writer
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from tests.generator.briefs import Run, model_settings, reworded, web_research, write
from tests.rig import FAST, INVENTED_FIGURE, INVENTED_KEY, INVENTED_PATH, Fault, Profile, Rig

RUNS = 3
INVENTIONS = (INVENTED_FIGURE, "secret inquiry", INVENTED_PATH)


async def timed(writer: Writer, rig: Rig) -> dict[str, float]:
    known, brief = len(rig.log), web_research()
    steps, first_text = [], None
    started = time.monotonic()
    async for step in writer.write(brief):
        steps.append(step)
        if step.chunk and first_text is None:
            first_text = time.monotonic() - started
    seconds, run = time.monotonic() - started, Run(brief, steps)
    calls = [record for record in rig.log[known:] if record.kind == "llm"]
    return {
        "seconds": seconds,
        "seconds to the first thinking text": first_text,
        "share of its calls end to end": seconds / sum(c.end - c.start for c in calls),
        "calls": len(calls),
        "of which to the judge": sum(bool(call.note) for call in calls),
        "prompt tokens": sum(call.prompt_tokens for call in calls),
        "tokens in the report": count_tokens(run.markdown),
        "share of claims supported": statistics.mean(c.verdict == "supported" for c in run.claims),
    }


async def inventions() -> dict[str, float]:
    made = unmarked = 0
    for themes in range(1, 6):
        for words in (300, 1000, 1500, 3000):
            with Rig(faults={Fault.FABRICATE}, profile=FAST) as rig:
                run = await write(web_research(themes, words=words), rig)
            replies = " ".join(record.reply for record in rig.log if not record.note)
            made += sum(map(replies.count, INVENTIONS))
            unmarked += run.everything.count(INVENTED_PATH) + run.everything.count(INVENTED_KEY)
            unmarked += sum(
                bool(re.search("|".join(map(re.escape, INVENTIONS)), sentence))
                and not sentence.endswith("[unverified]")
                for sentence in split_sentences(run.everything)
            )
    return {"invented figures, keys and links": made, "shown unmarked": unmarked}


async def main() -> None:
    for model, responder in (("copies", None), ("rewords", reworded)):
        with Rig(responder, profile=Profile()) as rig:
            async with aclosing(Writer(model_settings(rig))) as writer:
                runs = [await timed(writer, rig) for _ in range(RUNS)]
        show(model, {name: statistics.median(run[name] for run in runs) for name in runs[0]})
    show("invents", await inventions())


def show(model: str, figures: dict[str, float]) -> None:
    print(f"A model that {model}:")
    for name, value in figures.items():
        print(f"  {name:36} {round(value, 2):>10,}")


if __name__ == "__main__":
    asyncio.run(main())
