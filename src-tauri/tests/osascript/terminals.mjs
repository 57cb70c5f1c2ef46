// Strict models of the dictionaries of Terminal, iTerm2, Ghostty and System Events.
//
// Each is given under the id of its bundle, and does not run if it is missing:
//   a terminal     {version, isBehind, windows: [{isHidden, selected, tabs: [{selected, panes:
//                  [{tty, title, folder, isClosed}]}]}]}; `selected` is an index, by default 0
//   System Events  {processes: [{id, windows: [{title}]}]}
// Windows are listed from the front.

/** @import { Dictionary, Listener } from "./specifiers.mjs" */
import { failure, specifiers } from "./specifiers.mjs";

/** @typedef {{id?: string, tty?: string, title?: string, folder?: string, isClosed?: boolean}} Pane */
/** @typedef {{selected?: number, panes: Pane[]}} Tab */
/** @typedef {{id?: number, isHidden?: boolean, selected?: number, tabs?: Tab[]}} Window */
/** @typedef {{version?: string, isBehind?: boolean, windows: Window[]}} App */
/** @typedef {{processes: {id: string, windows: {title: string}[]}[]}} SystemEvents */

/** @param {Window} window */
function tabsOf(window) {
  if (!window.tabs) throw failure(-10000, "AppleEvent handler failed.");
  return window.tabs;
}

/** @type {(window: Window) => Tab} */
const selectedTab = (window) => tabsOf(window)[window.selected ?? 0];
/** @type {(tab: Tab) => Pane} */
const selectedPane = (tab) => tab.panes[tab.selected ?? 0];
/** @type {(app: App) => Window | undefined} */
const frontWindow = (app) => app.windows.find((window) => !window.isHidden);
/** @type {(app: App) => Tab[]} */
const allTabs = (app) => app.windows.flatMap((window) => window.tabs ?? []);

/** @type {<T>(windows: T[], window: T) => void} */
function raise(windows, window) {
  windows.unshift(...windows.splice(windows.indexOf(window), 1));
}

/** @type {(app: App, tab: Tab) => Window} */
function selectTab(app, tab) {
  const [window] = app.windows.filter((each) => each.tabs?.includes(tab));
  return Object.assign(window, { selected: window.tabs?.indexOf(tab) });
}

/** @type {(app: App, pane: Pane) => Tab} */
function selectPane(app, pane) {
  const [tab] = allTabs(app).filter((each) => each.panes.includes(pane));
  return Object.assign(tab, { selected: tab.panes.indexOf(pane) });
}

/** @type {Dictionary[string]} */
const APPLICATION = {
  frontmost: { get: (app) => !app.isBehind },
  windows: { elements: "window", get: (app) => app.windows },
};

/** @type {(app: App) => Dictionary} */
const terminal = (app) => ({
  application: APPLICATION,
  window: {
    id: { get: (window) => window.id },
    visible: { get: (window) => !window.isHidden },
    miniaturized: { set: () => {} },
    frontmost: { set: (window) => raise(app.windows, window) },
    selectedTab: { type: "tab", get: selectedTab },
    tabs: { elements: "tab", get: tabsOf },
  },
  tab: {
    tty: { get: (tab) => tab.panes[0].tty },
    customTitle: { get: (tab) => tab.panes[0].title ?? "Terminal" },
    processes: { get: (tab) => (tab.panes[0].isClosed ? [] : ["login", "-zsh"]) },
    selected: { set: (tab) => selectTab(app, tab) },
  },
});

/** @type {(app: App) => Dictionary} */
const iterm2 = (app) => ({
  application: { ...APPLICATION, currentWindow: { type: "window", get: frontWindow } },
  window: {
    id: { get: (window) => window.id },
    currentSession: { type: "session", get: (window) => selectedPane(selectedTab(window)) },
    tabs: { elements: "tab", get: tabsOf },
    select: { run: (window) => raise(app.windows, window) },
  },
  tab: {
    sessions: { elements: "session", get: (tab) => tab.panes },
    select: { run: (tab) => void selectTab(app, tab) },
  },
  session: {
    tty: { get: (pane) => pane.tty },
    variable: { run: (pane, { named }) => (named === "terminalWindowName" && pane.title) || null },
    select: { run: (pane) => void selectPane(app, pane) },
  },
});

/** @type {(app: App) => Dictionary} */
const ghostty = (app) => ({
  application: {
    ...APPLICATION,
    frontWindow: { type: "window", get: frontWindow },
    terminals: { elements: "terminal", get: () => allTabs(app).flatMap((tab) => tab.panes) },
    focus: { run: (_, pane) => raise(app.windows, selectTab(app, selectPane(app, pane))) },
  },
  window: { selectedTab: { type: "tab", get: selectedTab } },
  tab: { focusedTerminal: { type: "terminal", get: selectedPane } },
  terminal: {
    id: { get: (pane) => pane.id },
    name: { get: (pane) => pane.title ?? "" },
    workingDirectory: { get: (pane) => pane.folder ?? "" },
    ...(app.version === "1.3.1" ? {} : { tty: { get: (pane) => pane.tty } }),
  },
});

/** @type {(app: SystemEvents) => Dictionary} */
const systemEvents = (app) => ({
  application: {
    windows: { elements: "window", get: () => [] },
    applicationProcesses: { elements: "applicationProcess", get: () => app.processes },
  },
  applicationProcess: {
    bundleIdentifier: { get: (process) => process.id },
    windows: { elements: "window", get: (process) => process.windows },
  },
  window: {
    name: { get: (window) => window.title },
    actions: { elements: "action", get: (window) => [{ window }] },
  },
  action: {
    name: { get: () => "AXRaise" },
    perform: {
      run({ window }) {
        const owners = app.processes.filter((each) => each.windows.includes(window));
        raise(owners[0].windows, window);
      },
    },
  },
});

/** @type {Record<string, (app: any) => Dictionary>} */
export const DICTIONARIES = {
  "com.apple.Terminal": terminal,
  "com.googlecode.iterm2": iterm2,
  "com.mitchellh.ghostty": ghostty,
  "com.apple.systemevents": systemEvents,
};

/** @type {(id: string, app: App | undefined, listener: Listener) => any} */
export function application(id, app, listener) {
  // An id stays with its object when the order changes.
  for (const [number, window] of (app?.windows ?? []).entries()) {
    window.id ??= 100 + number;
    const panes = (window.tabs ?? []).flatMap((tab) => tab.panes);
    panes.forEach((pane, index) => (pane.id ??= `${window.id}-${index}`));
  }
  const { one } = specifiers(DICTIONARIES[id](app), listener);
  return one("application", () => app, { running: () => Boolean(app) });
}
