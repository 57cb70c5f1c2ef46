/** @import { SessionGroup } from "../types.js" */
import * as api from "../api.js";
import { button } from "../controls/buttons.js";
import { commandLink } from "../controls/command_link.js";
import { connectOffer, isFirstRun, startAtLogin } from "../controls/first_run.js";
import { gnomeExtension } from "../controls/gnome_extension.js";
import { empty } from "../controls/notice.js";
import { remark } from "../controls/row.js";
import { hasNews, sessionRow } from "../controls/session.js";
import { sessionList } from "../controls/session_list.js";
import { statusCard } from "../controls/status.js";
import { card, h, newest, setText } from "../dom.js";
import { current, save, watch, write } from "../store.js";

const KEYS = "↑ ↓ choose · Enter goes · S snoozes · Delete dismisses";

/** @returns {import("../main.js").Page} */
export function sessions() {
  const { element: outcome, ...actions } = listActions();
  const list = sessionList((session) => sessionRow(session, actions), nobody());
  const [keys, status] = [h("p", { class: "hint keys" }, KEYS), statusCard("unless all is well")];
  /** @type {(label: string, act: () => Promise<void>) => HTMLElement} */
  const sweep = (label, act) => button(label, () => actions.attempt(act), { hidden: true });
  const dismissFinished = sweep("Dismiss finished", api.dismissFinished);
  const dismissAll = sweep("Dismiss all", () => api.dismiss(null));

  /** @param {SessionGroup[]} answer */
  const draw = (answer) => {
    const all = answer.flatMap((group) => group.sessions);
    list.draw(answer);
    keys.hidden = all.length === 0;
    dismissFinished.hidden = !all.some((session) => session.state === "done");
    dismissAll.hidden = !all.some(hasNews);
  };
  const updateList = newest(api.sessions, draw);
  const foot = h("div", { class: "list-foot" }, ignoring(), keys);
  const welcome = isFirstRun
    ? [h("div", { class: "card first-run" }, connectOffer(), commandLink(), startAtLogin())]
    : [];

  return {
    title: "Sessions",
    icon: "sessions",
    actions: [dismissFinished, dismissAll],
    content: [...welcome, status.element, gnomeExtension(), list.element, foot, outcome],
    update: () => Promise.all([updateList(), status.update()]),
  };
}

function nobody() {
  const view = empty("sessions", "No sessions", "");
  watch(({ config }) => {
    const hint = config.attention.discover
      ? "Claude Code, Codex, Gemini CLI and Copilot CLI appear here when they run, with no setup."
      : "A connected agent appears here with its next prompt.";
    setText(view.querySelector("p") ?? view, hint);
  });
  return card(view, !isFirstRun && connectOffer());
}

/** Says what the list leaves out. */
function ignoring() {
  const rules = h("bdi");
  const link = h("a", { href: "#general" }, "Change the rules");
  const line = h("p", { class: "hint ignoring" }, "Ignoring ", rules, ". ", link);
  watch(({ ignored }) => {
    line.hidden = ignored === null;
    setText(rules, ignored ?? "");
  });
  return line;
}

/** What a row can ask for, and the bar that says how it went. */
function listActions() {
  const outcome = remark();
  let ignored = "";
  const undo = button("Undo", () =>
    attempt(() => {
      const rules = current.config.attention.ignore;
      const value = rules.filter((rule) => rule.project !== ignored || rule.agent || rule.reason);
      return save({ key: "attention.ignore", value });
    }),
  );
  const close = button("Close", () => (element.hidden = true));
  const element = h("div", { class: "toast", hidden: true }, outcome.element, undo, close);
  /** @param {() => Promise<unknown>} work */
  const attempt = async (work) => {
    undo.hidden = element.hidden = true;
    const hasWorked = await outcome.attempt(work);
    element.hidden = !outcome.element.textContent;
    return hasWorked;
  };
  /** @param {string} id */
  const goTo = (id) => attempt(async () => outcome.say((await api.goTo(id)) ?? ""));
  /** @param {string} project */
  const ignore = async (project) => {
    if (!(await attempt(() => write(() => api.ignoreProject(project))))) return;
    outcome.say(`Ignoring ${project}. The rule is under General.`);
    [ignored, undo.hidden, element.hidden] = [project, false, false];
  };
  return { element, attempt, goTo, ignore };
}
