"""What several test files use."""

import json

# Backtracks for longer than any test waits, on any machine.
ENDLESS_SCHEMA = {"pattern": "^(?=a)(a+)+$"}
ENDLESS_ANSWER = json.dumps("a" * 80 + "!")


def chat_completion(content=None, *, calls=(), finish_reason="stop"):
    """A response of OpenAI's Chat Completions. Each call is given as its arguments' text."""
    tool_calls = [
        {"id": f"call_{index}", "type": "function", "function": {"name": "save", "arguments": arguments}}
        for index, arguments in enumerate(calls)
    ]
    message = {"role": "assistant", "content": content, "refusal": None, "tool_calls": tool_calls or None}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {"id": "chatcmpl-1", "object": "chat.completion", "model": "small", "choices": [choice]}


def faults(report):
    """Each violation as its path, its keyword and the text that its span selects."""
    text = report.answer_text
    return [(one.path, one.keyword, text[one.span.start : one.span.end]) for one in report.violations]
