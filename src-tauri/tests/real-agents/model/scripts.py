"""Chooses the reply to a request.

A prompt names its script with a word such as `script_0`. Each request of the agent's main loop
takes that script's next step. Any other request, for a title or a summary, gets a stock answer.
"""

import json
import re
from collections.abc import Iterator

from .reply import Json, Reply, Step, says

# Requests for a summary or a suggestion carry the tools and the prompt, like the main loop's.
SIDE_PROMPTS = (
    "SUGGESTION MODE",
    "detailed summary of",
    "CONTEXT CHECKPOINT",
    "stepped away",
    "dashboard line",
)


class Scripts:
    def __init__(self) -> None:
        self._steps: dict[str, list[Step]] = {}
        self.reviewer_answer: str | None = None

    def add(self, *steps: Step) -> str:
        """Returns the prompt that plays these steps."""
        name = f"script_{len(self._steps)}"
        self._steps[name] = list(steps)
        return f"please {name}"

    def reply_to(self, request: Json) -> Reply:
        texts = list(_user_texts(request))
        wants_json = _wants_json(request)
        is_side = wants_json or not _has_tools(request)
        if self.reviewer_answer and (is_side or any("TRANSCRIPT" in text for text in texts)):
            return says(self.reviewer_answer)
        if wants_json:
            return says('{"title":"Stand-in","next_speaker":"user"}')
        names = [name for name in re.findall(r"script_\d+", " ".join(texts)) if name in self._steps]
        if is_side or not names or any(words in texts[-1] for words in SIDE_PROMPTS):
            return says("<summary>Stand-in</summary>")

        steps = self._steps[names[-1]]
        if not steps:
            return says("Nothing more to do.")
        reply = steps[0] if isinstance(steps[0], Reply) else steps[0](json.dumps(request))
        if not (reply.hangs or reply.http_error):
            del steps[0]
        return reply


def _user_texts(request: Json) -> Iterator[str]:
    items = request.get("messages") or request.get("input") or request.get("contents")
    for item in items if isinstance(items, list) else []:
        if item.get("role") != "user" and item.get("type") != "agent_message":
            continue
        parts = item.get("content") or item.get("parts") or []
        if isinstance(parts, str):
            yield parts
        else:
            yield from (part["text"] for part in parts if isinstance(part.get("text"), str))


def _has_tools(request: Json) -> bool:
    if "session_title" in json.dumps(request.get("tool_choice")):
        return False  # Grok Build has its title written as a call.
    return bool(request.get("tools")) or '"additional_tools"' in json.dumps(request.get("input"))


def _wants_json(request: Json) -> bool:
    openai = request.get("text", {}).get("format")
    return bool(openai or request.get("generationConfig", {}).get("responseMimeType"))
