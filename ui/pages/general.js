import { button } from "../controls/buttons.js";
import { percentage, switchInput, switchRow, toggle } from "../controls/choices.js";
import { commandLink } from "../controls/command_link.js";
import { startAtLogin } from "../controls/first_run.js";
import { remark } from "../controls/row.js";
import { ignoreRules } from "../controls/rules.js";
import { mute, statusCard } from "../controls/status.js";
import { text } from "../controls/text.js";
import { card, h, section, setText } from "../dom.js";
import { watch } from "../store.js";

/** @returns {import("../main.js").Page} */
export function general() {
  const { element, update } = statusCard("always");
  const ignore = section("Ignore", ignoreRules());
  const content = [
    element,
    section("Quiet", quiet()),
    section("App", app()),
    section("Attention", attention()),
    ignore,
  ];
  return { title: "General", icon: "general", content, update };
}

function quiet() {
  // Mute is not locked with the other controls, since it works while the file is broken.
  const muteSwitch = switchInput();
  muteSwitch.dataset.key = "notification.mute";
  return card(
    switchRow(
      { label: "Mute", hint: "No banners or sounds. Sessions are still listed." },
      muteSwitch,
      (snapshot) => snapshot.is_muted,
      (on) => mute(on, ""),
    ),
    timedMute(),
    text("attention.quiet_hours", {
      label: "Quiet hours",
      hint: "Every day, like 22:00-07:00 or 10pm-7am.",
      placeholder: "None",
    }),
    toggle("attention.quiet_when_focused", {
      label: "Quiet when focused",
      hint: "A banner waits while you work in that agent's own tab, and shows if you stop or leave.",
    }),
    toggle("attention.quiet_in_calls", {
      label: "Quiet in calls",
      hint: "While another program records the microphone, there is no sound and no message.",
    }),
    percentage("notification.volume", { label: "Volume" }),
  );
}

function timedMute() {
  const [end, outcome] = [h("p", { class: "hint", role: "status" }), remark()];
  watch(({ muted_until }) => setText(end, muted_until ? `Muted until ${muted_until}.` : ""));
  const spans = Object.entries({ "30 min": 30, "2 h": 120, "8 h": 480 }).map(([label, minutes]) => {
    const until = () => new Date(Date.now() + minutes * 60_000).toISOString().replace(/\.\d+/, "");
    const start = () => outcome.attempt(() => mute(false, until()));
    const names = { "aria-label": `Mute for ${label}`, "data-key": "notification.mute_until" };
    return button(label, start, names);
  });
  const words = h("div", { class: "words" }, "Mute for a while", end);
  return h(
    "div",
    { class: "row" },
    words,
    h("div", { class: "control" }, ...spans),
    outcome.element,
  );
}

function app() {
  return card(
    startAtLogin(),
    commandLink(),
    toggle("attention.discover", {
      label: "Find agents",
      hint: "List Claude Code, Codex, Gemini CLI and Copilot CLI even if they are not connected.",
    }),
    toggle("attention.keep_awake", {
      label: "Keep awake",
      hint: "The computer does not go to sleep by itself while an agent works.",
    }),
    toggle("notification.dry_run", {
      label: "Dry run",
      hint: "Show, play and write nothing. Activity lists what was asked.",
    }),
    toggle("notification.verbose", {
      label: "Verbose",
      hint: "Put the text of messages in the log.",
    }),
  );
}

function attention() {
  return card(
    text("attention.remind_after", {
      label: "Remind after",
      hint: "The first reminder if it still waits, like 5m.",
      placeholder: "Never",
    }),
    text("attention.stall_after", {
      label: "Stalled after",
      hint: "How long an agent may work with no sign of progress.",
      placeholder: "Never",
    }),
    text("attention.away_after", {
      label: "Away after",
      hint: "With no input this long, or a locked screen. On your return, a banner names who waits.",
      placeholder: "Never",
    }),
    text("attention.short_turn", {
      label: "Short turn",
      hint: "A turn that ends sooner gets no banner, unless it asks a question or you are elsewhere.",
      placeholder: "None",
    }),
    toggle("attention.hide_details", {
      label: "Hide details",
      hint: "Say who and why, not what. For sharing your screen.",
    }),
    text("attention.hotkey", {
      label: "Hotkey",
      hint: "Goes to the next agent that waits, like Ctrl+Alt+J. Enter saves it.",
      placeholder: "None",
      whole: true,
    }),
    toggle("attention.click_to_return", {
      label: "Click to return",
      hint: "A click on a banner brings the agent's window forward.",
    }),
  );
}
