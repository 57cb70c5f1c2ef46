// One row of the Sessions page and of the panel.

/** @import { Session } from "../types.js" */
import * as api from "../api.js";
import { h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { age, clock } from "../words.js";
import { button } from "./buttons.js";

const SNOOZE_MINUTES = { "15 min": 15, "1 h": 60, "4 h": 240 };
/** A longer request is folded at first, so that it does not push the other sessions out of view. */
const FOLD = { lines: 6, characters: 500 };

/**
 * @typedef {object} Actions
 * @property {(work: () => Promise<unknown>) => Promise<unknown>} attempt
 * @property {(id: string) => Promise<unknown>} goTo
 * @property {(project: string) => Promise<void>} ignore
 */

/**
 * Whether it has anything for the person to see.
 * @param {Session} session
 */
export const hasNews = ({ state, dismissed }) =>
  !dismissed && state !== "working" && state !== "idle";

/**
 * @param {Session} row
 * @param {Actions} actions
 */
export function sessionRow(row, { attempt, goTo, ignore }) {
  const { id, label, state, project, since } = row;
  /** @type {(verb: string, face: Node | string, act: () => unknown) => HTMLButtonElement} */
  const action = (verb, face, act) =>
    button(face, act, {
      class: typeof face === "string" ? "" : "quiet",
      title: verb,
      "aria-label": `${verb}: ${label}`,
      "data-id": `${verb} ${id}`,
    });

  const spans = Object.entries(SNOOZE_MINUTES).map(([span, minutes]) =>
    action(`Snooze for ${span}`, span, () => {
      offerSnooze(false);
      return attempt(() => api.snooze(id, minutes));
    }),
  );
  const choices = h("div", { class: "snooze-choices hint", hidden: true }, "Snooze for", ...spans);
  /** @param {boolean} isOffered */
  const offerSnooze = (isOffered) => {
    choices.hidden = !isOffered;
    snooze.setAttribute("aria-expanded", String(isOffered));
    (isOffered ? spans[0] : element).focus();
  };
  const go = action("Go", "Go", () => goTo(id));
  const snooze = action("Snooze", icon("snooze"), () => offerSnooze(Boolean(choices.hidden)));
  const dismiss = action("Dismiss", icon("remove"), () => {
    // An open session moves to another group, and would take the focus along.
    const neighbour = element.nextElementSibling ?? element.previousElementSibling;
    if (neighbour instanceof HTMLElement) neighbour.focus();
    return attempt(() => api.dismiss(id));
  });
  const ignoreProject = action("Ignore this project", icon("ignore"), () => ignore(project));
  snooze.disabled = !hasNews(row);
  // A blocked agent stays listed until it is answered.
  dismiss.disabled = row.dismissed && state !== "stalled";
  ignoreProject.disabled = !project;

  const time = h("time", { class: "hint", datetime: since, title: `Since ${clock(since)}` });
  const showAge = () => setText(time, age(since));
  showAge();
  const element = h(
    "li",
    { class: `session ${state} ${row.colour}`, tabindex: "-1", "data-id": `session ${id}` },
    h("span", { class: "state" }, row.state_label),
    heading(row),
    time,
    h("div", { class: "control" }, go, snooze, dismiss, ignoreProject),
    h("div", { class: "texts" }, ...texts(row)),
    choices,
  );
  element.classList.toggle("dismissed", row.dismissed);
  element.classList.toggle("asks", row.question !== null);
  element.classList.toggle("snoozed", Boolean(row.snoozed_until));
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    /** @type {Record<string, HTMLElement | false>} */
    const keys = {
      enter: event.target === element && go,
      s: snooze,
      escape: !choices.hidden && snooze,
      delete: dismiss,
      backspace: dismiss,
    };
    const target = keys[event.key.toLowerCase()];
    if (!target) return;
    event.preventDefault();
    target.click();
  });
  return { element, showAge };
}

/** @param {Session} row */
function heading({ agent, project, branch, host, name, mark, reachable }) {
  const place = host && `on ${host}${reachable ? "" : ", out of reach"}`;
  const details = [project && agent, branch, place, mark].filter((it) => it);
  const parts = details.flatMap((detail, place) => [place > 0 && " · ", h("bdi", {}, detail)]);
  return h(
    "div",
    { class: "who" },
    h("h3", {}, h("bdi", {}, project || agent)),
    name && h("bdi", {}, name),
    h("span", { class: "hint" }, ...parts),
  );
}

/** @param {Session} row */
function texts({ id, detail, requests, snoozed_until }) {
  const words =
    requests.length > 0
      ? requests.filter(Boolean).map((text, at) => request(text, `request ${at} of ${id}`))
      : [detail !== "" && h("p", { class: "message", dir: "auto" }, detail)];
  if (!snoozed_until) return words;
  const end = `Snoozed until ${clock(snoozed_until, "short")}`;
  return [...words, h("p", { class: "hint snooze-end" }, icon("snooze"), end)];
}

/** @type {(text: string, id: string) => HTMLElement} */
function request(text, id) {
  const words = h("p", { dir: "auto" }, text);
  const isLong = text.split("\n").length > FOLD.lines || text.length > FOLD.characters;
  words.classList.toggle("folded", isLong);
  const toggle = () => setText(more, words.classList.toggle("folded") ? "Show all" : "Show less");
  const more = button("Show all", toggle, { class: "link", "data-id": id });
  return h("div", { class: "request" }, words, isLong && more);
}
