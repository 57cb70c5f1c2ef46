// Runs the real extension in a stand-in for one editor window, for what code-server cannot show.
// Its argument is an `Options` in JSON. The window has the focus while the file `focus` in the home
// folder holds its process id, and it appends each of its actions to the file `actions` there.

const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");

/**
 * @typedef {object} Options
 * @property {(number | null)[]} shells `null` is a terminal whose shell has not started.
 * @property {string} [project]
 * @property {string} [authority] Makes it a remote window.
 * @property {string} [hostname] The text of the remote /etc/hostname.
 * @property {boolean} [can_raise]
 * @property {boolean} [ignores_show]
 * @property {boolean} [claims_focus] Whether it has the focus or not.
 * @property {"tab" | "sidebar"} [claude] Where Claude Code's panel is.
 */

/** @type {Options} */
const options = JSON.parse(process.argv[2]);
const { authority, hostname } = options;
const focusFile = path.join(os.homedir(), "focus");

/** @param {string} action */
const record = (action) => fs.appendFileSync(path.join(os.homedir(), "actions"), `${action}\n`);

/**
 * Any use of a member that it lacks ends the process.
 * @type {<T extends object>(members: T) => T}
 */
const strict = (members) =>
  new Proxy(members, {
    get(target, name) {
      if (name in target) return Reflect.get(target, name);
      console.error(`The stand-in has no ${String(name)}.`);
      process.exit(1);
    },
  });

class TabInputWebview {
  viewType = "mainThreadWebview-claudeVSCodePanel";
}
const tabs = options.claude === "tab" ? [{ input: new TabInputWebview() }] : [];
/** @type {{ tabs: object[], activeTab?: object }} */
const group = { tabs };

/** @type {object | undefined} */
let activeTerminal;
const terminals = options.shells.map((pid) => {
  const terminal = strict({
    processId: new Promise((resolve) => pid !== null && resolve(pid)),
    show() {
      record(`show ${pid}`);
      if (!options.ignores_show) activeTerminal = terminal;
    },
  });
  return terminal;
});

/** @type {Record<string, (link: Record<string, string>) => void>} */
const commands = {
  "vscode.open"(link) {
    record(`open ${link.scheme}://${link.authority}${link.path}?${link.query}`);
    group.activeTab = tabs[0];
  },
};
if (options.can_raise) {
  commands["workbench.action.focusWindow"] = () => fs.writeFileSync(focusFile, `${process.pid}`);
}

const vscode = strict({
  ExtensionKind: strict({ UI: 1 }),
  UIKind: strict({ Web: 2 }),
  TabInputWebview,
  Uri: strict({ from: (/** @type {object} */ parts) => parts }),
  commands: strict({
    getCommands: async () => Object.keys(commands),
    /** @type {(name: string, link: Record<string, string>) => Promise<void>} */
    executeCommand: async (name, link) => commands[name](link),
  }),
  env: strict({
    appName: "Cursor",
    remoteName: authority?.split("+")[0],
    uiKind: 1,
    uriScheme: "cursor",
  }),
  window: strict({
    terminals,
    tabGroups: strict({ all: [group], activeTabGroup: group }),
    get activeTerminal() {
      return activeTerminal;
    },
    get state() {
      const holder = fs.existsSync(focusFile) && fs.readFileSync(focusFile, "utf8");
      return strict({ focused: options.claims_focus || holder === `${process.pid}` });
    },
  }),
  workspace: strict({
    name: options.project,
    workspaceFolders: [{ uri: { authority: authority ?? "" } }],
    getConfiguration: () => strict({ get: () => options.claude }),
    fs: strict({
      readFile: async () => Buffer.from(hostname ?? (await Promise.reject(new Error("not found")))),
    }),
  }),
});

const load = Reflect.get(Module, "_load");
/** @type {(name: string, ...rest: unknown[]) => unknown} */
const loadOrStandIn = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
Reflect.set(Module, "_load", loadOrStandIn);

const context = strict({ extension: strict({ extensionKind: 1 }), subscriptions: [] });
const { activate } = require("../../packaging/editor-extension/extension.js");
Reflect.apply(activate, undefined, [context]);
setImmediate(() => console.log("ready"));
