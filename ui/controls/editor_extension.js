/** @import { Editor } from "../types.js" */
/** @import { Remark } from "./row.js" */
import * as api from "../api.js";
import { card, fill, h, newest, redrawing, section } from "../dom.js";
import { button } from "./buttons.js";
import { remark } from "./row.js";

const WHY = "With Deskpoke's extension, going back selects the agent's own terminal.";

/**
 * A section with a row for each installed editor. With none it takes no room.
 * @param {(why: string) => void} onFailure
 */
export function editorExtension(onFailure) {
  const list = card();
  const element = section("Editors", list, h("p", { class: "hint footnote" }, WHY));
  element.hidden = true;
  /** @type {Map<string, Remark>} What a click led to, which outlasts a redrawing. */
  const outcomes = new Map();

  /** @type {(editors: Editor[]) => void} */
  const draw = redrawing((editors) => {
    const rows = editors.map((editor) => {
      const outcome = outcomes.get(editor.label) ?? remark();
      outcomes.set(editor.label, outcome);
      return editorRow(editor, outcome, update);
    });
    fill(list, ...rows);
    element.hidden = rows.length === 0;
  });
  const update = newest(api.editors, draw, onFailure);
  return { element, update };
}

/** @type {(editor: Editor, outcome: Remark, update: () => Promise<void>) => HTMLElement} */
function editorRow({ label, extension }, outcome, update) {
  /** @type {(verb: string, installed: boolean, id?: string) => HTMLElement} */
  const action = (verb, installed, id = "extension") => {
    const act = async () => {
      await outcome.attempt(() => api.setEditorExtension(label, installed));
      await update();
    };
    return button(verb, act, {
      class: installed ? "primary" : "",
      "aria-label": `${verb} the extension for ${label}`,
      "data-id": `${id} ${label}`,
    });
  };
  const badge = {
    installed: h("span", { class: "badge success" }, "Installed"),
    outdated: h("span", { class: "badge warning" }, "Outdated"),
    missing: null,
  }[extension];
  return h(
    "div",
    { class: "row" },
    h("div", { class: "words" }, h("div", { class: "title" }, h("h3", {}, label), badge)),
    h(
      "div",
      { class: "control" },
      extension === "outdated" && action("Update", true, "update"),
      extension === "missing" ? action("Install", true) : action("Remove", false),
    ),
    outcome.element,
  );
}
