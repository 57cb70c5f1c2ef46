"""How to run each real agent offline. An agent is one file, and one entry here."""

from .base import Agent
from .claude_code import ClaudeCode
from .cline import Cline
from .codex import Codex
from .copilot import Copilot, CopilotSdk
from .droid import Droid
from .gemini import Gemini
from .goose import Goose
from .grok import Grok
from .kimi import Kimi
from .opencode import OpenCode, OpenCode2
from .pi import Pi
from .qwen import Qwen

AGENTS: dict[str, type[Agent]] = {
    agent.name + agent.variant: agent
    for agent in (
        *(ClaudeCode, Codex, Gemini),
        *(OpenCode, OpenCode2, Copilot, Qwen, Kimi, Pi, Cline, Droid, Goose),
        *(Grok, CopilotSdk),
    )
}
