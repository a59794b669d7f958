"""Other tests trust the rig's model to be truthful unless told otherwise, so it is tested too."""

import re

import openai
import requests

from deep_inquire.llm import Prompt
from tests.llm.scripted import read
from tests.rig import INVENTED_FIGURE, INVENTED_KEY, INVENTED_PATH, Fault, Reply, Rig, content
from tests.rig.peers import REPORT_END

EVIDENCE = {f"E{n}": text for n, text in enumerate(content.article(1, 2000), 1)}
LISTED = "\n".join(f"[{key}] {text}" for key, text in EVIDENCE.items())


def cited(text):
    return re.findall(r"\s*(.+?) \[(E\d+)\]\.", text)


async def test_it_restates_at_the_length_asked_for_and_carries_on_without_repeats(connect):
    client, _ = connect(rig=Rig())
    first = await read(client, Prompt(LISTED, "Write about 200 words."))
    second = await read(client, Prompt(LISTED, f"Continue, in about 200 words:\n{first}"))
    assert 200 <= len(first.split()) < 230
    assert all(sentence in EVIDENCE[key] for sentence, key in cited(first))
    assert cited(second) and not set(cited(first)) & set(cited(second))


async def test_it_can_invent_in_a_fifth_of_its_sentences(connect):
    client, _ = connect(rig=Rig(faults=[Fault.FABRICATE]))
    text = await read(client, Prompt(LISTED, "Write about 1200 words."), max_tokens=4000)
    lies = [text.count(lie) for lie in (INVENTED_FIGURE, INVENTED_KEY, INVENTED_PATH)]
    assert all(lies) and abs(sum(lies) - len(cited(text)) / 5) <= 1


def test_no_two_pages_disagree():
    text = " ".join(" ".join(content.article(page, 2000)) for page in range(20))
    facts = set(re.findall(r"\((\w+)\) reported ([a-z ]+) of \$([\d.]+) billion in (Q\d)", text))
    assert len(facts) == len({(who, what, when) for who, what, _, when in facts}) > 50


def test_another_agent_can_search_embed_and_get_a_report_with_links():
    with Rig(lambda chat: Reply(report=True)) as rig:
        link = requests.post(f"{rig.url}/search", json={"q": "a"}).json()["organic"][0]["link"]
        sdk = openai.OpenAI(base_url=f"{rig.url}/v1", api_key="none")
        vectors = sdk.embeddings.create(model="m", input=["a b", "b a", "c"]).data
        reply = sdk.chat.completions.create(model="m", messages=[{"role": "user", "content": link}])
    assert vectors[0].embedding == vectors[1].embedding != vectors[2].embedding
    report = reply.choices[0].message.content
    assert link in report and report.endswith(REPORT_END)
