// The links to other hosts: a row each, and a form that adds one.

/** @import { LinkStatus } from "../types.js" */
import * as api from "../api.js";
import { card, fill, h, newest, redrawing } from "../dom.js";
import { button } from "./buttons.js";
import { remark } from "./row.js";

const WHAT_ADDING_DOES =
  "Adding a host copies deskpoke to ~/.local/bin there and connects the agents that it finds. " +
  "For a container or WSL, give a command such as “docker exec -i box” or “wsl -d Ubuntu”.";

export function hosts() {
  const [list, outcome] = [h("div", { class: "hosts" }), remark()];
  /** @type {(progress: string, work: () => Promise<string>) => Promise<boolean>} */
  const change = async (progress, work) => {
    const hasWorked = await outcome.attempt(async () => {
      outcome.say(progress);
      outcome.say(await work());
    });
    await update();
    return hasWorked;
  };
  /** @param {string} name */
  const remove = (name) => change(`Removing ${name}…`, () => api.removeHost(name));
  /** @type {(links: LinkStatus[]) => void} */
  const draw = redrawing((links) => fill(list, ...links.map((link) => hostRow(link, remove))));
  const update = newest(api.hosts, draw);

  /** @type {(name: string, placeholder: string) => HTMLInputElement} */
  const field = (name, placeholder) =>
    h("input", { name, placeholder, spellcheck: "false", autocapitalize: "off" });
  const [name, command] = [field("host", "build-box"), field("command", "ssh and the name")];
  const addHost = async () => {
    const host = name.value.trim();
    if (!host) return name.focus();
    const hasWorked = await change(`Adding ${host}…`, () => api.addHost(host, command.value.trim()));
    if (hasWorked) name.value = command.value = "";
  };
  const add = button("Add", addHost, { class: "primary", "aria-label": "Add this host" });
  const fields = [h("label", {}, "Name", name), h("label", {}, "Command", command)];
  const form = h("div", { class: "rule new-host", "data-key": "remotes" }, ...fields, add);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target !== add) add.click();
  });
  const hint = h("p", { class: "words hint" }, WHAT_ADDING_DOES);
  return { element: card(list, form, h("div", { class: "row" }, hint, outcome.element)), update };
}

/** @type {(link: LinkStatus, remove: (name: string) => unknown) => HTMLElement} */
function hostRow({ name, connected, version, error }, remove) {
  const [tone, state] = connected
    ? ["success", "Connected"]
    : ["warning", error ? "Out of reach" : "Connecting"];
  const title = h(
    "div",
    { class: "title" },
    h("h3", {}, name),
    h("span", { class: `badge ${tone}` }, state),
    version && h("p", { class: "hint" }, `Version ${version}`),
  );
  const names = { "aria-label": `Remove ${name}`, "data-id": `remove ${name}` };
  return h(
    "div",
    { class: "row" },
    h("div", { class: "words" }, title, error && h("p", { class: "remark error" }, error)),
    h("div", { class: "control" }, button("Remove", () => remove(name), names)),
  );
}
