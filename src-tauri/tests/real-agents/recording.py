"""A played scene as lines of JSON, which core/src/sessions/tests/replay.rs replays."""

import json
import math
import re
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from sandbox.timeline import Timeline

FOLDER = Path(__file__).absolute().parent / "recordings"

# Fields that hold the agent's own prompts, settings and accounts, or change with every run.
UNWANTED = re.compile(
    r"(?i)time|_at$|At$|_ms$|Ms$|since|uuid|usage|token|instructions|description|policy|profile"
    r"|suggestions|context_window|attribution|metadata|socket|scratchpad|procStart|pid|thoughts"
    r"|collaboration|workspace|hookInfos|tool_response|toolUseResult|result|version|ordinal"
    r"|stack"
)
# The times that Deskpoke reads, each with its units in a second. They move to the replay's clock.
DEADLINES = {"resetsAt": 1, "resets_at": 1, "next": 1000}
REPLAY_START = datetime(2030, 1, 1, 9, tzinfo=UTC).timestamp()
WANTED = {"turn_attribution", "workspaceRoot", "params", *DEADLINES}
# Thirteen digits are an id only as part of a text.
RANDOM_ID = re.compile(r'[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{16,}\b|(?<!":)\d{13}')
TEXT_LIMIT = 200


def save(name: str, timeline: Timeline, root: Path) -> None:
    entries = sorted(timeline.entries, key=lambda entry: entry.at)
    began, shift = timeline.began, REPLAY_START - timeline.began
    lines = [{"ms": round((at - began) * 1000), **_trimmed(data, shift)} for at, data in entries]
    text = "".join(json.dumps(it, ensure_ascii=False, separators=(",", ":")) + "\n" for it in lines)
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name.replace('/', '.')}.jsonl").write_text(_neutral(text, root))


def _trimmed(entry: dict[str, object], shift: float) -> dict[str, object]:
    from_agent = {"hook", "line", "json"}
    return {key: _trim(it, shift) if key in from_agent else it for key, it in entry.items()}


def _trim(value: object, shift: float, key: str = "") -> object:
    if isinstance(value, dict):
        # OpenCode 2 has a question's text in the `description` of a form's field.
        wanted = (k for k in value if key == "fields" or k in WANTED or not UNWANTED.search(k))
        wanted = (k for k in wanted if value[k] not in (None, {}))
        return {k: _trim(value[k], shift, k) for k in wanted}
    if isinstance(value, list):
        return [_trim(item, shift, key) for item in value]
    if key in DEADLINES and isinstance(value, int | float):
        return math.floor(value + shift * DEADLINES[key])
    is_text = isinstance(value, str) and not key.endswith(("path", "Path"))
    return str(value)[:TEXT_LIMIT] if is_text else value


def _neutral(text: str, root: Path) -> str:
    text = text.replace(f"{root}/home", "/home/me").replace(str(root), "")
    # Claude Code and Grok Build name a folder after the project's path.
    text = text.replace(quote(f"{root}/home", safe=""), "%2Fhome%2Fme")
    text = text.replace(re.sub(r"[\W_]", "-", f"{root}/home"), "-home-me")
    text = re.sub(r"\d{4}/\d\d/\d\d/|\d{4}-\d\d-\d\dT[\d-]+-(?=[0-9a-f]{8})", "", text)
    ids: dict[str, str] = {}
    return RANDOM_ID.sub(lambda found: ids.setdefault(found[0], f"id{len(ids) + 1}"), text)
