name: Bug report
description: An alert is missing or wrong, or something else does not work as the docs say.
body:
  - type: markdown
    attributes:
      value: >-
        Run `deskpoke doctor` first, since it often names the fix. Report a vulnerability privately,
        through the repository's security advisories.
  - type: textarea
    id: steps
    attributes:
      label: What happened
      description: What did you do, what did you expect, and what did you see?
    validations:
      required: true
  - type: input
    id: setting
    attributes:
      label: System, terminal and agent
      placeholder: Fedora 42 with GNOME on Wayland, tmux in Ptyxis, Codex 0.177
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: Output of `deskpoke doctor --json`
      description: >-
        Run it soon after the fault, and on the other host too if the agent runs there. It names
        your folders and projects, so remove what you do not want to publish.
      render: json
    validations:
      required: true
