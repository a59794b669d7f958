"""How often the check is right with a judge that has not seen the labels.

python -m benchmarks.blind_judge prompts DATA_FOLDER FOLDER
python -m benchmarks.blind_judge score DATA_FOLDER FOLDER [--show]

`prompts` writes what the product would send for 100 claims of the set-aside third, as N.prompt.txt.
A claim that code settles has none. Have any model answer each into N.reply.json, from the prompt
alone. `score` plays the replies back through the product's own client.
"""

import asyncio
import hashlib
import json
import os
import sys
from collections import Counter
from pathlib import Path

from benchmarks.audit import read_part
from deep_inquire.llm import ModelClient
from deep_inquire.settings import Settings
from deep_inquire.verify.audit.claims import audit_claim
from tests.rig import Reply, Rig

CLAIMS = 100


def chosen(folder):
    """People's claims in an order that tells nothing, made up to 100 with a model's sentences."""
    sets = [
        sorted(
            read_part(folder / name, held_out=True),
            key=lambda row: hashlib.sha1(row["id"].encode()).digest(),
        )
        for name in ("audit/claims.jsonl", "prose/sentences.jsonl")
    ]
    return [row for rows in sets for row in rows][:CLAIMS]


async def outcomes(rows, respond):
    """Each row's outcome, where `respond` gives the judge's reply to a row's number and prompt."""
    found = []
    with Rig(lambda chat: Reply(respond(len(found) + 1, chat))) as rig:
        os.environ.update(rig.env())
        client = ModelClient(Settings())
        for row in rows:
            found.append(await audit_claim(row["claim"], row["source"], client))
        await client.aclose()
    return found


def write_prompts(rows, folder):
    def save(number, chat):
        schema = f"\n\nReply in this JSON schema:\n{json.dumps(chat.schema)}\n"
        (folder / f"{number}.prompt.txt").write_text(chat.text + schema, encoding="utf-8")
        return '{"verdicts": []}'

    folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(outcomes(rows, save))
    print(f"{len(list(folder.glob('*.prompt.txt')))} prompts for {len(rows)} claims in {folder}")


def score(rows, folder, *, show):
    unanswered = set()

    def replay(number, chat):
        if (reply := folder / f"{number}.reply.json").exists():
            return reply.read_text(encoding="utf-8")
        unanswered.add(number)
        return '{"verdicts": []}'

    counts = Counter()
    for number, outcome in enumerate(asyncio.run(outcomes(rows, replay)), 1):
        row = rows[number - 1]
        verdict = "unanswered" if number in unanswered else outcome.verdict
        is_right = verdict == ("supported" if row["supported"] else "unsupported")
        counts["right" if is_right else f"{str(row['supported']).lower()} claims {verdict}"] += 1
        if show and not is_right:
            print(f"{number} {row['id']} {verdict} ({outcome.method}): {outcome.reason}")
    true = sum(row["supported"] for row in rows)
    print(f"{len(rows)} claims, {true} true: {dict(sorted(counts.items()))}")


if __name__ == "__main__":
    command, data, files = sys.argv[1:4]
    if command == "prompts":
        write_prompts(chosen(Path(data)), Path(files))
    elif command == "score":
        score(chosen(Path(data)), Path(files), show="--show" in sys.argv)
    else:
        sys.exit(__doc__)
