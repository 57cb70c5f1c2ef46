import re

from model import Call, Json
from sandbox.home import Home

from .base import CHOICES, QUESTION
from .other import PACKAGES, PLATFORM, OtherAgent


class Copilot(OtherAgent):
    name = "copilot"
    command = [f"{PACKAGES}/@github/copilot-{PLATFORM}/copilot"]
    prompt_pattern = "commands|stand-in"
    approval_pattern = "Do you want to run"
    quit_command = "/exit"
    yes_keys = ["1"]
    no_keys = ["Down", "Down", "Enter", "n", "Enter"]  # A No must say what to do instead.
    tells_reply = False
    logs = [".copilot/session-state/*/events.jsonl"]
    hook_files = ".copilot/hooks/deskpoke.json"
    interrupt_keys = ["Escape", "Escape"]
    poke_tool = "deskpoke-poke"

    def configure(self, home: Home, model_url: str, retries: bool) -> None:
        self.command = [*self.command, "--allow-tool=deskpoke(poke)"]
        home.env |= {
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "stand-in",
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{model_url}/v1",
            # It unpacks itself there, once.
            "XDG_CACHE_HOME": f"{PACKAGES}/.cache",
        }
        trusted = [str(folder) for folder in home.trusted_folders]
        home.write(".copilot/config.json", {"banner": "never", "trustedFolders": trusted})

    def is_boilerplate(self, log_line: Json) -> bool:
        return not re.match(r"permission|abort|tool|session\.error", log_line["type"])

    def run(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "A step", "initial_wait": 60})

    def question(self) -> Call:
        field = {"type": "string", "enum": [choice["label"] for choice in CHOICES]}
        schema = {"properties": {"db": field}}
        return Call("ask_user", {"message": QUESTION, "requestedSchema": schema})


class CopilotSdk(Copilot):
    """The runtime behind VS Code's Copilot harness, with a small program in VS Code's place."""

    variant = "-sdk"
    only_scenes = ["hosted"]
    command = ["node", f"{PACKAGES.parent}/copilot-host.mjs"]
    approval_pattern = "Allow it"
    yes_keys = ["y", "Enter"]

    def question(self) -> Call:
        return Call("ask_user", {"question": QUESTION})
