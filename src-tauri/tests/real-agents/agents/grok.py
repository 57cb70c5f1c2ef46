from model import Call, Json
from sandbox.home import Home

from .other import PACKAGES, OtherAgent

CONFIG = """
cli.auto_update = false
models.default = "stand-in"

[model.stand-in]
model = "stand-in"
base_url = "{url}/v1"
api_key = "made-up"

# It runs `touch` unasked. Setup adds `poke` only to a list that is there.
[permission]
ask = ["Bash(touch *)"]
allow = []
"""


class Grok(OtherAgent):
    name = "grok"
    command = [f"{PACKAGES}/.bin/grok"]
    skipped_scenes = ["approved-long"]  # It moves a command to the background after 15 s.
    prompt_pattern = "stand-in"
    approval_pattern = "Yes, proceed"
    yes_keys = ["3"]
    no_keys = ["4"]
    interrupt_keys = dismiss_keys = ["C-c"]
    dismiss_question_keys = ["X"]
    shell_tool = "run_terminal_command"
    question_tool = "ask_user_question"
    logs = [".grok/sessions/*/*/updates.jsonl"]
    hook_files = ".grok/hooks/deskpoke.json"

    def configure(self, home: Home, model_url: str, retries: bool) -> None:
        home.write(".grok/config.toml", CONFIG.format(url=model_url))

    def is_boilerplate(self, log_line: Json) -> bool:
        return "toolCallId" not in log_line["params"]["update"]

    def poke(self, message: str, level: str) -> Call:
        poke = super().poke(message, level)
        return Call("use_tool", {"tool_name": "deskpoke__poke", "tool_input": poke.input})

    def subagent(self, prompt: str) -> Call:
        return Call("spawn_subagent", {"description": "Helper", "prompt": prompt})
