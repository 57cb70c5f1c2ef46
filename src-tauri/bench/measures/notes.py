"""The notes tools on large folders."""

import json
import subprocess

from agent import Agent
from files import folder_of
from report import compare, ms
from sampling import cpu_of, growth, medians, seconds


def many_notes(desktop):
    folders = {count: folder_of(count, "A line of a note.\n" * 50) for count in (1_000, 10_000)}
    for folder in folders.values():
        (folder / "Topic 0.md").write_text("The needle.")

    def search(agent):
        assert agent.call("search_notes", query="needle") == "Topic 0"

    def cost(count):
        config = json.dumps({"notes": {"folder": str(folders[count])}})
        with desktop.app(config) as app, Agent(desktop.bridge) as agent:
            return cpu_of([app, agent], lambda: search(agent))

    yield growth("notes", cost, 1_000)


def notes_search(desktop):
    def against_ripgrep(name, line, word):
        header = '---\ntitle: "A topic"\ntags: [work, plans]\ncreated: 2025-01-31\n---\n'
        folder = folder_of(10_000, header + line * 40)
        (folder / "Topic 0.md").write_text(word.upper())

        def search():
            assert agent.call("search_notes", query=word) == "Topic 0"

        def ripgrep():
            subprocess.run(["rg", "-il", word, folder], capture_output=True, check=True)

        config = json.dumps({"notes": {"folder": str(folder)}})
        with desktop.app(config), Agent(desktop.bridge) as agent:
            ours, theirs = medians((seconds(search), seconds(ripgrep)) for _ in range(11))
        name = f"a search of 10,000 {name}, against rg -il"
        return compare(name, ours, theirs, ms, must=3, aim=1.5)

    yield against_ripgrep("notes", "A line of a note, with **some** of Ada’s words.\n", "needle")
    yield against_ripgrep("Russian notes", "Строка заметки, и в ней **пара** слов.\n", "иголка")
