"""The model's side of the Chat Completions API."""

import json
from dataclasses import replace

from tests.rig.chat import CHARS_PER_TOKEN, Chat, Reply, tokens
from tests.rig.exchange import Exchange
from tests.rig.options import Fault
from tests.rig.peers import linked_prose, linked_report
from tests.rig.restating import restate
from tests.rig.schemas import json_answer

MODEL = "rig-model"


def serve_models(exchange: Exchange) -> None:
    if not _failed(exchange):
        exchange.send_json({"object": "list", "data": [{"id": MODEL, "object": "model"}]})


def serve_chat(exchange: Exchange) -> None:
    record, faults = exchange.record, exchange.rig.faults
    chat = Chat(record.body)
    record.prompt, record.note = chat.text, chat.title
    record.prompt_tokens = tokens(record.prompt + (json.dumps(chat.schema) if chat.schema else ""))
    if _failed(exchange):
        return None
    if Fault.LLM_NO_CREDIT in faults:
        return _refuse(exchange, 429, "You exceeded your current quota.", "insufficient_quota")
    if Fault.LLM_429 in faults or (Fault.LLM_429_BURST in faults and exchange.in_burst):
        return _refuse(exchange, 429, "Rate limit reached.", "rate_limit_exceeded")
    reply = _reply(exchange.rig, chat)
    record.report = reply.report
    if reply.status != 200:
        return _refuse(exchange, reply.status, exchange.responses[reply.status][0])
    text, finish = reply.text, "stop"
    if chat.cap and tokens(text) > chat.cap:
        text, finish = text[: chat.cap * CHARS_PER_TOKEN], "length"
    record.reply = text[: len(text) // 2] if reply.broken else text
    record.completion_tokens = tokens(record.reply)
    send = _stream if chat.body.get("stream") else _send_whole
    return send(exchange, reply, finish)


def _failed(exchange: Exchange) -> bool:
    """Answers with a fault of the whole server, if one is set."""
    faults = exchange.rig.faults
    if Fault.LLM_SILENT in faults:
        exchange.wait_until(exchange.rig.profile.hang_s)
        exchange.drop()
    elif Fault.LLM_DOWN in faults:
        exchange.drop()
    elif Fault.LLM_BAD_KEY in faults:
        key = exchange.headers.get("Authorization", "").removeprefix("Bearer ")
        _refuse(exchange, 401, f"Incorrect API key provided: {key}.", "invalid_api_key")
    elif Fault.LLM_500 in faults:
        _refuse(exchange, 500, "The server had an error.", "server_error")
    else:
        return False
    return True


def _refuse(exchange: Exchange, status: int, message: str, code: str | None = None) -> None:
    exchange.send_json({"error": {"message": message, "type": code, "code": code}}, status)


def _reply(rig, chat: Chat) -> Reply:
    reply = (rig.responder(chat) if rig.responder else None) or Reply()
    if reply.text is None:
        reply = replace(reply, text=_default_text(rig, chat, reply.report))
    if chat.schema is not None or reply.broken or reply.status != 200:
        return reply
    if Fault.STREAM_ALWAYS_CUT in rig.faults:
        return replace(reply, broken="cut")
    for fault, broken in ((Fault.STREAM_CUT, "cut"), (Fault.STREAM_EOF, "eof")):
        if fault in rig.faults and rig.first_time(fault):
            return replace(reply, broken=broken)
    return reply


def _default_text(rig, chat: Chat, report: bool) -> str:
    fabricate = Fault.FABRICATE in rig.faults
    if report:
        return linked_report(chat, rig.profile.report_tokens, fabricate=fabricate)
    if chat.schema is not None:
        bad = Fault.LLM_BAD_JSON in rig.faults
        return "I would rather chat about it." if bad else json.dumps(json_answer(chat))
    if chat.evidence or chat.words:
        return restate(chat, fabricate=fabricate)
    return linked_prose(chat, rig.profile.text_tokens)


def _envelope(record, kind: str, choices: list, *, usage: bool = False) -> dict:
    body = {"id": "chatcmpl-rig", "object": kind, "created": 0, "model": record.body.get("model")}
    counts = {
        "prompt_tokens": record.prompt_tokens,
        "completion_tokens": record.completion_tokens,
        "total_tokens": record.prompt_tokens + record.completion_tokens,
    }
    return body | {"choices": choices} | ({"usage": counts} if usage else {})


def _wait_for_token(exchange: Exchange, reply: Reply, index: int) -> None:
    profile = exchange.rig.profile
    exchange.wait_until(reply.delay_s + profile.first_token_s + index / profile.tokens_per_s)


def _send_whole(exchange: Exchange, reply: Reply, finish: str) -> None:
    record = exchange.record
    _wait_for_token(exchange, reply, record.completion_tokens)
    if reply.broken:
        return exchange.drop()
    message = {"role": "assistant", "content": record.reply}
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    return exchange.send_json(_envelope(record, "chat.completion", choices, usage=True))


def _stream(exchange: Exchange, reply: Reply, finish: str) -> None:
    record, step = exchange.record, exchange.rig.profile.piece_tokens

    def event(delta: dict | None, reason: str | None = None) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": reason}]
        chunk = _envelope(record, "chat.completion.chunk", choices, usage=delta is None)
        return f"data: {json.dumps(chunk)}\n\n"

    def send(delta: dict | None, reason: str | None = None) -> None:
        exchange.send_chunk(event(delta, reason))

    _wait_for_token(exchange, reply, 0)
    exchange.send_head(200, "text/event-stream", None)
    send({"role": "assistant", "content": ""})
    # Made once, since the rig shares its cores with what it measures.
    before, _, after = event({"content": "\0"}).partition(json.dumps("\0"))
    for index in range(0, record.completion_tokens, step):
        _wait_for_token(exchange, reply, index)
        text = record.reply[index * CHARS_PER_TOKEN : (index + step) * CHARS_PER_TOKEN]
        exchange.send_chunk(before + json.dumps(text) + after)
    if reply.broken == "cut":
        return exchange.drop()
    if not reply.broken:
        _wait_for_token(exchange, reply, record.completion_tokens)
        send({}, finish)
        if (record.body.get("stream_options") or {}).get("include_usage"):
            send(None)
        exchange.send_chunk("data: [DONE]\n\n")
    return exchange.send_chunk("")
