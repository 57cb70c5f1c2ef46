"""Which cases run by default, which are recorded, and which are known to be untrue."""

# Every agent's main paths, in about twelve minutes on two cores.
DEFAULT = [
    *(
        f"{agent}/{scene}"
        for agent in ("claude-code", "codex", "gemini")
        for scene in ("approved-long", "denied", "http-400", "question")
    ),
    "*/plan",
    "*/stalled",
    "*/other-hook-continues",
    "*/approved-long-outside-tmux",
    "*/two-subagents",
    "claude-code/editor-terminal",
    "claude-code/woken",
    "claude-code/killed-working",
    "codex/clear-compact",
    "codex/poke-beside-another",
    "codex/worktrees",
    "gemini/parallel",
    "*/approved-long-over-ssh",
    "codex/http-400-over-ssh",
    "codex/limit-resets-over-ssh",
    "codex/no-setup-over-ssh",
    "claude-code/killed-working-over-ssh",
    "claude-code/stalled-over-ssh",
    "*/conversation",
    "pi/poke-allowed",
    "copilot/two-requests",
    "opencode-2/terminal-closed",
    "qwen/uninstalled",
    "cline/http-400",
    "cline/question",
    "droid/one-shot",
    "grok/subagent-asks",
    "copilot-sdk/hosted",
    "goose/one-shot",
    "opencode-2/run-beside-terminal",
    "claude-code/limit-resets",
    "codex/limit-resets",
    "claude-code/no-setup",
    "codex/no-setup",
    "gemini/no-setup",
    "claude-code/trust-dialog",
    "claude-code/teammate-in-pane",
]

# The main paths that the limits of macOS and Windows bear on.
SYSTEMS = ["macos", "windows"]
DEFAULT += [f"codex/{scene}@{it}" for it in SYSTEMS for scene in ("approved-long", "late-failure")]
DEFAULT += ["codex/no-setup@macos", "codex/long-command@macos", "codex/worktrees@windows"]
DEFAULT += ["claude-code/killed-working@windows", "opencode-2/worktrees@windows"]

# A recording has no processes and no MCP calls, so these are cases with one terminal in which the
# hooks, the files and the title tell all.
RECORDED = [
    f"{agent}/{scene}"
    for agent in ("claude-code", "codex", "gemini")
    for scene in (
        "approved-long",
        "denied",
        "denied-with-advice",
        "edit",
        "http-400",
        "other-hook-continues",
        "parallel",
        "plan",
        "question",
        "stalled",
        "subagent",
    )
] + ["claude-code/other-hook-allows", "claude-code/woken", "codex/auto-review"]
RECORDED += [f"{agent}/conversation" for agent in ("copilot", "kimi", "opencode*", "pi", "qwen")]
RECORDED += [f"droid/{scene}" for scene in ("escape", "http-400", "interrupted", "question")]
RECORDED += ["copilot/two-requests", "cline/http-400", "cline/question"]
RECORDED += ["droid/background-subagent", "goose/http-400", "goose/working"]
RECORDED += ["*/limit", "*/limit-resets", "*/limit-wait-cancelled", "*/limit-without-reset"]
RECORDED += ["claude-code/limit-goes-on", "opencode/limit-goes-on", "*/http-429"]
RECORDED += ["*/request-permissions", "*/review", "*/loop-dialog", "*/teammate-idle"]
RECORDED += [f"grok/{scene}" for scene in ("escape", "http-400", "question")]
RECORDED += ["copilot-sdk/hosted"]
RECORDED += ["opencode/auto-approved", "*/mcp-question"]

# These do not fail the run while they stay untrue. docs/agents.md lists them for users.
KNOWN_UNTRUE = {
    "codex/plan-dismissed": "No or Esc there gives no hook, no log line and no change of title",
    "grok/interrupted": "Ctrl+C before the first word gives no hook, log line or change of title",
    "gemini/quota": "the dialog comes with no hook, no log line and no change of title",
}
# The same, with the limits of another system, which leave no title to read.
NEED_TITLES = ["codex/clear-compact"]


def known_cause(name: str) -> str | None:
    usual, _, system = name.partition("@")
    return "only the title tells" if system and usual in NEED_TITLES else KNOWN_UNTRUE.get(usual)
