import * as api from "../api.js";
import { refresh, watch } from "../store.js";
import { button } from "./buttons.js";
import { remark, row } from "./row.js";

const WORDS = {
  label: "Install the command",
  hint: "Lets you type deskpoke in a terminal. macOS asks for your password to make the link.",
};

/** On macOS the command is inside the app. The row shows while it has no link on `PATH`. */
export function commandLink() {
  const outcome = remark();
  const install = button("Install", () => outcome.attempt(() => api.linkCommand().then(refresh)));
  const element = row(WORDS, install, outcome);
  watch((snapshot) => (element.hidden = !snapshot.lacks_command));
  return element;
}
