"""One request for prose, streamed through the gate and carried on if it breaks off."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from deep_inquire.errors import LimitReached, RunError
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.deadline import ModelUse
from deep_inquire.generator.model.exhibits import REQUEST
from deep_inquire.generator.model.prompting import NOTHING_TO_ADD, build_prompt, is_echo
from deep_inquire.generator.quotes.repeats import Said
from deep_inquire.generator.report.citations import without_keys
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.llm import ContextOverflow, ModelError, OutputCapped, Prompt, StreamCut
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.verify.gate.absence import with_absence_checked
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.stream import Segment, SentenceStream

_MOST_CUTS = 3
_LONGEST_TITLE = 100
_MOST_REPEATS = 4  # in a row: the model is going round in a loop


class Drafter:
    """Hands each checked sentence to `take`. One that the model repeats comes with no words."""

    def __init__(
        self,
        material: Material,
        use: ModelUse,
        ask: Ask,
        so_far: str,
        take: Callable[[Checked], None],
        in_report: bool,
    ) -> None:
        self._material, self._use, self._ask, self._take = material, use, ask, take
        self._so_far, self._in_report = so_far, in_report
        self._request = ""  # for a table or a chart, while its line is still arriving
        self._said = Said(split_sentences(so_far))
        self._repeats = 0
        self._replied = bool(so_far)
        self.narrowed_by = ""  # the limit that made it use fewer sources

    async def write(self) -> None:
        """Raises `RunError` if the text could not be finished."""
        room = self._use.client.prompt_room(self._ask.max_tokens)
        cuts, narrowed = 0, False
        while True:
            prompt = await asyncio.to_thread(
                build_prompt, self._material, self._ask, room, self._so_far
            )
            try:
                await self._stream(prompt)
            except (StreamCut, OutputCapped) as error:
                cuts += 1
                if isinstance(error, OutputCapped) and self._is_long_enough:
                    return
                if cuts > _MOST_CUTS:
                    raise
            except RunError as error:
                size = count_tokens(prompt.stable + prompt.task)
                fitting = self._use.client.prompt_room(self._ask.max_tokens)
                if isinstance(error, ContextOverflow) and fitting < min(room, size):
                    room = fitting  # the server has shown how much it takes
                    continue
                may_retry = self._in_report and self._use.worth_another_try
                if narrowed or not (may_retry or isinstance(error, ContextOverflow)):
                    raise
                room, narrowed = size // 2, True
                self.narrowed_by = str(error) if isinstance(error, LimitReached) else ""
            else:
                return

    @property
    def _is_long_enough(self) -> bool:
        return count_tokens(self._so_far) >= self._ask.words

    async def _stream(self, prompt: Prompt) -> None:
        # After a cut, the half sentence that the stream still holds goes with it.
        stream, self._request = SentenceStream(), ""

        def feed(piece: str) -> bool:
            self._replied = self._replied or bool(piece.strip())
            return all(map(self._accept, stream.feed(piece)))

        await self._use.stream(prompt, self._ask.max_tokens, feed)
        if self._repeats < _MOST_REPEATS:
            all(map(self._accept, stream.flush()))
        if not self._replied:
            raise ModelError("The model's reply was empty.")

    def _accept(self, segment: Segment) -> bool:
        """Tells whether the model is still worth listening to."""
        if self._request or (segment.starts_line and REQUEST.match(segment.body)):
            self._take_request(segment)
            return True
        gate = self._material.gate
        checked = with_absence_checked(gate.check(segment), gate.index)
        # Code makes the outline, so any heading but the one asked for could only confuse it.
        is_title = self._ask.titled and not self._so_far and len(segment.body) <= _LONGEST_TITLE
        unwanted = (
            (segment.kind == "heading" and not is_title)
            or segment.body.strip("*_. ") == NOTHING_TO_ADD
            or is_echo(self._material, self._ask, segment.body)
        )
        if checked.body and segment.kind in ("sentence", "row") and not unwanted:
            unwanted = not self._said.admit(without_keys(checked.body))
            self._repeats = self._repeats + 1 if unwanted else 0
        if not unwanted:
            self._so_far += segment.raw
        self._take(silenced(checked) if unwanted else checked)
        return self._repeats < _MOST_REPEATS

    def _take_request(self, segment: Segment) -> None:
        """It goes on as layout with a body, which no text of the gate's has."""
        self._request += segment.body + segment.suffix
        if "\n" in segment.suffix or segment.ends_paragraph:
            request, self._request = self._request.strip() * self._in_report, ""
            self._take(Checked(segment=replace(segment, kind="layout"), body=request))


def silenced(checked: Checked) -> Checked:
    return replace(checked, body="", claim=None, open=False)
