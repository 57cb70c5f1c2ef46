// The frame: navigation, and the notices shown above every page.

import * as api from "./api.js";
import { button } from "./controls/buttons.js";
import { notice } from "./controls/notice.js";
import { h } from "./dom.js";
import * as drafts from "./drafts.js";
import { icon } from "./icons.js";
import { activity } from "./pages/activity.js";
import { agents } from "./pages/agents.js";
import { general } from "./pages/general.js";
import { notifications } from "./pages/notifications.js";
import { sessions } from "./pages/sessions.js";
import { tools } from "./pages/tools.js";
import { yaml } from "./pages/yaml.js";
import { current, refresh, watch } from "./store.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {import("./icons.js").IconName} icon
 * @property {HTMLElement[]} [actions] Shown beside the title.
 * @property {HTMLElement[]} content
 * @property {() => void} [update] Called while the page shows, when anything may have changed.
 */

const makers = [sessions, general, notifications, agents, tools, activity, yaml];
const pages = makers.map((make) => {
  const page = make();
  const id = page.title.toLowerCase();
  const header = h("header", {}, h("h1", {}, page.title), ...(page.actions ?? []));
  return {
    hash: `#${id}`,
    link: h("a", { href: `#${id}` }, icon(page.icon), page.title),
    view: h("div", { class: "page", "data-page": id }, header, ...page.content),
    update: page.update,
  };
});

const broken = notice("error", h("a", { class: "button", href: "#yaml" }, "Fix it in YAML"));
const unsaved = notice("warning");
const scroller = h("div", { class: "scroller", tabindex: "0" }, ...pages.map((page) => page.view));
const quit = button(icon("quit"), api.quit);
quit.append("Quit");
document.body.append(
  h("nav", { "aria-label": "Pages" }, ...pages.map((page) => page.link), quit),
  h("main", {}, broken.element, unsaved.element, scroller),
);

const shownPage = () => pages.find((page) => page.hash === location.hash) ?? pages[0];

function show() {
  const shown = shownPage();
  for (const page of pages) {
    page.view.hidden = page !== shown;
    page.link.setAttribute("aria-current", page === shown ? "page" : "false");
  }
  shown.update?.();

  const { fault } = current;
  const place = fault?.line ? ` on line ${fault.line}` : "";
  const text = `The config file is broken${place}: ${fault?.message}. The last good settings apply.`;
  broken.say(fault && shown.hash !== "#yaml" ? text : "");
}

/** @type {(leave: () => Promise<void>, how: string) => Promise<void>} */
async function saveAnd(leave, how) {
  const [left] = await drafts.commitAll();
  if (!left) return leave();
  location.hash = pages.find((page) => page.view.contains(left))?.hash ?? "";
  show();
  left.focus();
  unsaved.say(`This change is not saved. ${how} again to discard it.`);
}

watch(show);
addEventListener("hashchange", () => {
  show();
  scroller.scrollTo(0, 0);
});
addEventListener("state-changed", refresh);
// Clients' files and the login entry change without any event from the app.
addEventListener("focus", refresh);
addEventListener("close-requested", () => saveAnd(api.close, "Close the window"));
addEventListener("quit-requested", () => saveAnd(api.quit, "Quit"));
for (const name of ["input", "click"]) {
  addEventListener(name, (event) => {
    if (unsaved.element.hidden || event.composedPath().includes(quit)) return;
    unsaved.say("");
    drafts.announce();
  });
}
addEventListener("keydown", (event) => {
  if (event.ctrlKey && event.key === "w") api.close();
  if ((event.ctrlKey || event.metaKey) && event.key === "q") {
    // On macOS the menu would take a held key's repeat for a second request.
    event.preventDefault();
    if (!event.repeat) api.quit();
  }
});
// The browser's own menu offers Back and Reload, which mean nothing here.
addEventListener("contextmenu", (event) => {
  const { target } = event;
  const isText = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (!isText && !getSelection()?.toString()) event.preventDefault();
});
// A change while the page loaded had no listener yet.
refresh();
