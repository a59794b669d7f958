"""Stand-ins for model servers: the rig's model, with each server's own limits and errors."""

import threading
import time
from dataclasses import replace

from tests.llm.scripted import delta, events, refusal, text, whole
from tests.rig import FAST, LLM_KEY, Chat, Rig
from tests.rig.chat import CHARS_PER_TOKEN, tokens
from tests.rig.model import _reply, serve_models


class StandIn(Rig):
    """A subclass answers in `chat`, with a step of tests/llm/scripted.py."""

    def __init__(self, responder=None, pages=0, **traits):
        super().__init__(responder, profile=replace(FAST, page_hosts=pages))
        vars(self).update(traits)
        self.lock = threading.Lock()

    def route(self, path):
        if path.endswith("/chat/completions"):
            return "llm", lambda exchange: self.serve(exchange, Chat(exchange.record.body))
        return ("models", self.models) if path.endswith("/models") else super().route(path)

    def models(self, exchange):
        serve_models(exchange)

    def serve(self, exchange, chat):
        exchange.record.prompt, exchange.record.note = chat.text, chat.title
        self.chat(exchange, chat)(exchange)

    def chat(self, exchange, chat):
        return self.answer(chat)

    def answer(self, chat, *, thought="", hidden=0, read=None, after=0, **more):
        """`thought` comes first in the text. `hidden` tokens count against the cap, unreported."""
        whole_text = thought + _reply(self, chat).text
        said = whole_text[: max(0, chat.cap - hidden) * CHARS_PER_TOKEN]
        usage = {"prompt_tokens": read or tokens(chat.text), "completion_tokens": tokens(said)}
        pieces = [said[at : at + 30] for at in range(0, len(said), 30)]
        finish = "stop" if said == whole_text else "length"
        return text(*pieces, finish=finish, after=after, usage=usage, **more)

    @property
    def refused(self):
        return [record for record in self.requests("llm") if record.status != 200]


class Gemini(StandIn):
    thought_tokens = 0
    silent_s = 0
    requests_a_minute = 1000
    minute = 60
    times = ()

    def chat(self, exchange, chat):
        with self.lock:
            now = time.monotonic()
            self.times = [at for at in self.times if now - at < self.minute]
            if len(self.times) >= self.requests_a_minute:
                return self.over("Minute", self.times[0] + self.minute - now)
            self.times.append(now)
        return self.answer(chat, hidden=self.thought_tokens, after=self.silent_s)

    def over(self, period, wait):
        quota = {
            "quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier",
            "quotaValue": str(self.requests_a_minute),
        }
        details = [{"violations": [quota]}, {"retryDelay": f"{wait:.3f}s"}]
        message = "You exceeded your current quota, please check your plan and billing details."
        return whole([{"error": {"code": 429, "message": message, "details": details}}], 429)


class Groq(StandIn):
    """A prompt and its cap count against the allowance for a minute."""

    allowance = 8000
    minute = 60
    full_at = 0  # when the allowance is whole again

    def chat(self, exchange, chat):
        asked, now = tokens(chat.text) + chat.cap, time.monotonic()
        limit = f"on tokens per minute (TPM): Limit {self.allowance}, Requested {asked}"
        if asked > self.allowance:
            return refusal(413, f"Request too large {limit}", code="rate_limit_exceeded")
        with self.lock:
            full_at = max(now, self.full_at) + asked / self.allowance * self.minute
            if (wait := full_at - now - self.minute) > 0.001:
                return refusal(429, f"Rate limit reached {limit}. Please try again in {wait:.3f}s")
            self.full_at = full_at
        return self.answer(chat)


class Ollama(StandIn):
    """It loads the model first, serves one call at a time, and cuts prompts without a word."""

    context = 4096
    keeps = 4096
    load_s = 0
    fingerprint = "fp_ollama"

    def serve(self, exchange, chat):
        with self.lock:
            exchange.wait_until(self.load_s)
            self.load_s = 0
            super().serve(exchange, chat)

    def chat(self, exchange, chat):
        mark = {"system_fingerprint": self.fingerprint}
        is_cut = tokens(chat.text) > self.context
        said = "Cut [E1]. Short [E1]. " if is_cut else _reply(self, chat).text
        usage = {"prompt_tokens": self.keeps if is_cut else tokens(chat.text)}
        return events(delta(content=said) | mark, 0.02, delta("stop") | mark | {"usage": usage})


class LlamaCpp(StandIn):
    """It answers 503 while it loads. Its slots share one cache, and all fail when that is full."""

    loading_replies = 0
    context = 1_000_000
    held = 0

    def models(self, exchange):
        whole({"data": [{"id": "some.gguf", "meta": {"n_ctx": self.context}}]})(exchange)

    def serve(self, exchange, chat):
        with self.lock:
            self.loading_replies -= 1
            is_loading = self.loading_replies >= 0
        if is_loading:
            return refusal(503, "Loading model", type="unavailable_error")(exchange)
        with self.lock:
            self.held += tokens(chat.text)
            is_full = self.held > self.context
        exchange.wait_until(0.1)
        with self.lock:
            self.held -= tokens(chat.text)
        full = refusal(500, "Context size has been exceeded.", type="server_error")
        return full(exchange) if is_full else super().serve(exchange, chat)


class Vllm(StandIn):
    """With no reasoning parser: the template opens the thought, and a JSON grammar bars it."""

    context = 8192
    thought = ""

    def chat(self, exchange, chat):
        if chat.cap > self.context:
            most = f"max_model_len=max_total_tokens={self.context}"
            return refusal(400, f"max_tokens={chat.cap} cannot be greater than {most}.")
        if tokens(chat.text) + chat.cap > self.context:
            return refusal(
                400,
                f"'max_tokens' is too large: {chat.cap}. This model's maximum context length is "
                f"{self.context} tokens and your request has {tokens(chat.text)} input tokens",
            )
        thinks = self.thought and not chat.schema
        return self.answer(chat, thought=f"{self.thought}</think>\n\n" if thinks else "")


class Anthropic(StandIn):
    workspace = None

    def chat(self, exchange, chat):
        if exchange.headers["anthropic-workspace-id"] != self.workspace:
            return refusal(400, "anthropic-workspace-id is required for this key")
        return self.answer(chat)

    def models(self, exchange):
        if exchange.headers["x-api-key"] == LLM_KEY and exchange.headers["anthropic-version"]:
            return serve_models(exchange)
        return refusal(401, "Invalid bearer token", type="authentication_error")(exchange)


class Azure(StandIn):
    PATH = "/openai/deployments/mine/chat/completions?api-version=2025-01-01"

    def chat(self, exchange, chat):
        if exchange.headers["api-key"] != LLM_KEY:
            return refusal(401, "Access denied due to invalid subscription key")
        if exchange.path != self.PATH:
            message = "The API deployment for this resource does not exist."
            return refusal(404, message, code="DeploymentNotFound")
        return self.answer(chat)
