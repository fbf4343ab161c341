"""A language model's API on loopback, in OpenAI's, Anthropic's and Gemini's dialects.

It reads the lines that `tests.scripted` describes, from the real prompts.
"""

import json
import re

from tests.connectors.standin import Reply, StandIn
from tests.scripted import LINE

_PASSAGE = re.compile(r'<passage n="(\d+)".*?</passage>', re.S)
_PART = re.compile(r'<part n="(\d+)"[^>]*>(.*?)</part>', re.S)
_TOPIC = re.compile(r'<topic n="(\d+)">(.*?)</topic>', re.S)
_CLAIM = re.compile(r'<claim n="(\d+)"[^\n]*? value="([^"]*)">\s*<quote>(.*?)</quote>', re.S)


class ModelServer(StandIn):
    def __init__(self):
        super().__init__()
        self.asked = []
        """The step and the prompt of each request that was answered."""
        self.tamper = lambda step, prompt, reply: reply
        """Returns the reply to give: JSON, text that stands for it, or a whole `Reply`."""

    def config(self, more="", name="openai-chat:stand-in", path="/v1"):
        return f'[model]\nname = "{name}"\nbase_url = "{self.url}{path}"\ntimeout = 20\n{more}\n'

    def steps(self):
        return [step for step, _ in self.asked]

    def answer(self, request):
        sent = request.data
        prompt = next(text for text in _strings(sent.get("contents") or sent["messages"]) if _step(text))
        step = _step(prompt)
        self.asked.append((step, prompt))
        reply = self.tamper(step, prompt, {"extract": _extract, "group": _group, "judge": _judge}[step](prompt))
        if isinstance(reply, Reply):
            return reply
        if "contents" in sent:
            return _gemini(reply)
        return _anthropic(reply) if request.path.endswith("/messages") else completion(reply)


def completion(reply, finish="tool_calls", **message):
    arguments = reply if isinstance(reply, str) else json.dumps(reply)
    calls = [{"id": "call", "type": "function", "function": {"name": "final_result", "arguments": arguments}}]
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "tool_calls": calls} | message}
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    return Reply(
        {"id": "x", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    )


def _anthropic(reply):
    content = [{"type": "tool_use", "id": "call", "name": "final_result", "input": reply}]
    usage = {"input_tokens": 1000, "output_tokens": 100}
    return {"id": "x", "type": "message", "role": "assistant", "model": "m", "content": content} | {
        "stop_reason": "tool_use",
        "usage": usage,
    }


def _gemini(reply):
    content = {"role": "model", "parts": [{"functionCall": {"name": "final_result", "args": reply}}]}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
    return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage, "modelVersion": "m"}


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _step(text):
    marks = {"extract": '<passage n="', "group": "number. question |", "judge": '<topic n="'}
    return next((step for step, mark in marks.items() if mark in text), None)


def _extract(prompt):
    def claim(part, line):
        question = f"What is the {line['attribute']} of {line['subject']}?"
        return {"part": int(part), "quote": line[0], "subject": line["subject"], "question": question} | {
            "label": line["attribute"],
            "type": "number" if line["value"][0].isdigit() else "choice",
            "value": line["value"],
            "stance": "changes" if line["now"] else "states",
        }

    return {
        "passages": [
            {
                "passage": int(passage[1]),
                "claims": [
                    claim(part, line) for part, text in _PART.findall(passage[0]) for line in LINE.finditer(text)
                ],
            }
            for passage in _PASSAGE.finditer(prompt)
        ]
    }


def _group(prompt):
    sets = {}
    for number, question in re.findall(r"^(\d+)\. (.*?) \|", prompt, re.M):
        sets.setdefault(question, []).append(int(number))
    return {"sets": [{"question": question, "claims": claims} for question, claims in sets.items() if len(claims) > 1]}


def _judge(prompt):
    return {
        "topics": [
            {
                "topic": int(number),
                "reason": "They differ.",
                "claims": [
                    {"claim": int(n), "answer": value, "role": "changes" if " now " in quote else "states"}
                    for n, value, quote in _CLAIM.findall(text)
                ],
            }
            for number, text in _TOPIC.findall(prompt)
        ]
    }
