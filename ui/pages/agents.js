/** @import { Agent, Agents } from "../types.js" */
/** @import { Remark } from "../controls/row.js" */
import * as api from "../api.js";
import { button, testButton } from "../controls/buttons.js";
import { editorExtension } from "../controls/editor_extension.js";
import { WHAT_CONNECTING_ADDS } from "../controls/first_run.js";
import { hosts } from "../controls/hosts.js";
import { empty, notice } from "../controls/notice.js";
import { remark } from "../controls/row.js";
import { card, fill, h, newest, redrawing, section, setText } from "../dom.js";
import { ago, capitalized } from "../words.js";

/** @returns {import("../main.js").Page} */
export function agents() {
  const [list, absent, failure] = [card(), h("p", { class: "hint footnote" }), notice("error")];
  const snippet = h("pre", { class: "snippet" });
  /** @type {Map<string, Remark>} What a click led to, which outlasts a redrawing. */
  const outcomes = new Map();

  /** @type {(agents: (Agent & { heard: string })[]) => void} */
  const drawList = redrawing((found) => {
    const rows = found.map((agent) => {
      const outcome = outcomes.get(agent.name) ?? remark();
      outcomes.set(agent.name, outcome);
      return agentRow(agent, outcome, update);
    });
    fill(list, ...rows, rows.length === 0 && nobody());
  });
  /** @param {Agents} answer */
  const draw = (answer) => {
    failure.say("");
    drawList(answer.found.map((agent) => ({ ...agent, heard: heard(agent) })));
    setText(absent, answer.absent.length > 0 ? `Not found here: ${answer.absent.join(", ")}.` : "");
    setText(snippet, answer.snippet);
  };
  const update = newest(api.agents, draw, failure.say);
  const links = hosts();
  const editors = editorExtension(failure.say);

  const content = [
    tryIt(),
    failure.element,
    section("On this computer", list, absent),
    editors.element,
    section("Hosts", links.element),
    section("Any other client", otherClient(snippet)),
  ];
  const updateAll = () => Promise.all([update(), editors.update(), links.update()]);
  return { title: "Agents", icon: "agents", content, update: updateAll };
}

function tryIt() {
  const outcome = remark();
  const words = h(
    "div",
    { class: "words" },
    h("strong", {}, "Let your agents reach you"),
    h("p", { class: "hint" }, WHAT_CONNECTING_ADDS),
  );
  return card(h("div", { class: "row" }, words, testButton("info", outcome), outcome.element));
}

/** @param {Agent} agent */
function heard({ last_heard, is_connected }) {
  if (last_heard) return `Last heard ${ago(last_heard)}`;
  return is_connected ? "Not heard from yet" : "";
}

/** @type {(agent: Agent & { heard: string }, outcome: Remark, update: () => Promise<void>) => HTMLElement} */
function agentRow(agent, outcome, update) {
  const { name, label, reports, heard, is_connected, problem, remedy, files } = agent;
  /** @type {(verb: string, connected: boolean, id?: string) => HTMLElement} */
  const action = (verb, connected, id = name) => {
    const act = async () => {
      await outcome.attempt(async () =>
        outcome.say((await api.setConnected(name, connected)).join(" ")),
      );
      await update();
    };
    return button(verb, act, {
      class: connected ? "primary" : "",
      "aria-label": `${verb} ${label}`,
      "data-id": id,
    });
  };
  const badge = problem
    ? h("span", { class: "badge warning" }, "Needs repair")
    : is_connected && h("span", { class: "badge success" }, "Connected");
  const words = h(
    "div",
    { class: "words" },
    h("div", { class: "title" }, h("h3", {}, label), badge, h("p", { class: "hint" }, heard)),
    h("p", { class: "hint" }, reports),
    problem && h("p", { class: "remark error" }, problem),
    remedy === "update" && h("p", { class: "hint" }, "Update its hooks to get all of that."),
    files.length > 0 && filesLine(is_connected ? remedy ?? "" : "connect", files),
  );
  const renew = remedy && action(remedy === "update" ? "Update" : "Repair", true, `repair ${name}`);
  const actions = is_connected
    ? [renew, action("Disconnect", false)]
    : [action("Connect", true)];
  return h(
    "div",
    { class: "row" },
    words,
    h("div", { class: "control" }, ...actions),
    outcome.element,
  );
}

/** @type {(verb: string, files: string[]) => HTMLElement} */
function filesLine(verb, files) {
  const paths = files.flatMap((file, place) => [place > 0 && ",", h("code", {}, file)]);
  return h("p", { class: "hint files" }, `${capitalized(verb)} will change`, ...paths);
}

function nobody() {
  const hint = "Install one of those below and come back, or use the entry for any other client.";
  return empty("agents", "No client found", hint);
}

/** @param {HTMLElement} snippet */
function otherClient(snippet) {
  const outcome = remark();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(snippet.textContent ?? "");
      outcome.say("Copied.", "success");
    } catch {
      getSelection()?.selectAllChildren(snippet);
      outcome.say("The clipboard refused. The entry is selected: copy it with the keyboard.");
    }
  };
  const words = h("p", { class: "words" }, "Add this entry to its MCP settings.");
  return card(h("div", { class: "row" }, words, button("Copy", copy), outcome.element, snippet));
}
