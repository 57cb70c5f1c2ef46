"""What a scene needs to know about an agent."""

import time
from abc import ABC, abstractmethod

from model import Call, Json, Reply, Step, says
from sandbox.home import Home
from sandbox.terminal import Terminal

QUESTION = "Which database?"
CHOICES = [
    {"label": "Postgres", "description": "Large"},
    {"label": "SQLite", "description": "Small"},
]
PLAN = "# Split the cart\n\n- Move the totals out.\n"


class Agent(ABC):
    """Enough for the scenes that every agent plays."""

    name: str  # As `deskpoke setup` takes it.
    variant = ""  # Follows the name, where two versions are played.
    # If it cannot play all of its class: those that it can, or those that it cannot.
    only_scenes: list[str] = []
    skipped_scenes: list[str] = []
    command: list[str]
    headless_flags = ["-p"]
    quit_command = "/quit"
    prompt_pattern: str  # On screen once it takes a prompt.
    approval_pattern: str  # On screen while it asks to run a command.
    limit_pattern = "(?i)hit your (usage )?limit|usage.limit reached"
    yes_keys: list[str]
    no_keys: list[str]
    interrupt_keys = ["Escape"]
    dismiss_keys = ["Escape"]  # Close a request with no answer.
    dismiss_question_keys = ["Escape"]
    shell_tool = "Bash"
    poke_tool = "mcp__deskpoke__poke"
    question_tool = "AskUserQuestion"
    question_fields: Json = {}  # What else its tool demands of a question.
    answer_keys = ["Enter"]  # Take a question's first choice.
    # Keys to press before a prompt that leads to a question.
    question_mode_keys: list[str] = []
    # Whether its events carry these texts.
    tells_reply = True
    tells_question = True
    # Patterns under the home folder, for the timeline.
    status_files: list[str] = []
    logs: list[str] = []

    @abstractmethod
    def configure(self, home: Home, model_url: str, retries: bool) -> None:
        """Points it at the stand-in model with a made-up key, and skips its first-run dialogs."""

    @abstractmethod
    def log_hooks(self, home: Home, logger: str) -> None:
        """Has the logger run wherever setup has put Deskpoke's hook."""

    def run(self, command: str) -> Call:
        """A shell command that needs approval."""
        return Call(self.shell_tool, {"command": command, "description": "A step"})

    def question(self) -> Call:
        """Asks `QUESTION`, with `CHOICES`."""
        question = {"question": QUESTION, "header": "DB", "options": CHOICES}
        return Call(self.question_tool, {"questions": [question | self.question_fields]})

    def poke(self, message: str, level: str) -> Call:
        return Call(self.poke_tool, {"message": message, "level": level})

    def subscribe(self, home: Home) -> None:  # noqa: B027
        """Signs in to a plan, if only that has a usage limit."""

    def usage_limit(self, reset: int | None) -> Reply:
        """What its service answers once the plan is used up. `reset` is seconds since the epoch."""
        raise NotImplementedError

    def wait_until_ready(self, terminal: Terminal) -> None:
        terminal.see(self.prompt_pattern, 90)
        time.sleep(2)  # It draws the prompt before it reads keys.

    def is_boilerplate(self, log_line: Json) -> bool:
        """Whether the line only holds the agent's own prompt or bookkeeping."""
        return False

    def outlives_terminal(self) -> bool:
        return False


class FullAgent(Agent):
    """An agent whose own state Deskpoke reads. These play all the scenes."""

    hooks_file: str  # In Claude Code's layout.
    stop_event = "Stop"
    resume_flags: list[str]
    plan_flags: list[str] = []
    plan_mode_keys: list[str] = []
    plan_pattern: str  # On screen while it asks to carry out a plan.
    edit_flags: list[str] = []  # Make it ask before an edit.
    edit_pattern: str
    compact_command = "/compact"

    def sleep(self, seconds: int) -> Call:
        """A shell command that needs no approval."""
        return self.run(f"sh slow.sh {seconds}")

    @abstractmethod
    def sleep_in_background(self, seconds: int) -> Call: ...

    @abstractmethod
    def create_file(self, path: str) -> Call: ...

    @abstractmethod
    def subagent(self, prompt: str) -> Call: ...

    @abstractmethod
    def propose_plan(self) -> list[Step]:
        """The replies that put `PLAN` before the user."""

    def refuse_with_advice(self, terminal: Terminal, advice: str) -> None:
        terminal.press(*self.no_keys)
        time.sleep(1)
        terminal.type(advice)

    def end_subagent(self, delay: float = 0) -> Reply:
        return says("Helper finished.", delay)

    def log_hooks(self, home: Home, logger: str) -> None:
        settings = home.read_json(self.hooks_file)
        for groups in settings["hooks"].values():
            for group in groups:
                ours = group["hooks"][0]
                group["hooks"].append(_hook(logger) | {"timeout": ours["timeout"]})
        home.write(self.hooks_file, settings)

    def add_hook(self, home: Home, event: str, command: str) -> None:
        settings = home.read_json(self.hooks_file)
        settings["hooks"].setdefault(event, []).append({"hooks": [_hook(command)]})
        home.write(self.hooks_file, settings)


def _hook(command: str) -> Json:
    return {"type": "command", "command": command}
