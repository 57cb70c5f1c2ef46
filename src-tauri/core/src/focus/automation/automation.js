// JavaScript for Automation. It answers each line of JSON on stdin with one on stdout.
// An Apple Event takes tens of milliseconds, so properties are read for many objects at once.
/* global Application, ObjC, $ */

/**
 * @typedef {object} Message
 * @property {string} app The id of a bundle.
 * @property {string} action
 * @property {string[]} ttys
 * @property {string} id Of a tab.
 * @property {string} editor The id of a bundle.
 * @property {string | null} title Of a window.
 */

const NOT_PERMITTED = -1743;
const NOT_RUNNING = -600;
const SYSTEM_EVENTS = "com.apple.systemevents";

/**
 * Gives nothing where an object lacks what is asked of it, as a hidden window lacks tabs.
 * @type {<T>(read: () => T) => T | undefined}
 */
function attempt(read) {
  try {
    return read();
  } catch (/** @type {Specifier} */ error) {
    if (error.errorNumber === NOT_PERMITTED) throw error;
  }
}

/**
 * A window goes by its id, since raising one changes their order.
 * @type {<T>(app: Specifier, read: (window: Specifier) => T[]) => T[]}
 */
function inEachWindow(app, read) {
  /** @type {number[]} */
  const ids = app.windows.id();
  return ids.flatMap((id) => attempt(() => read(app.windows.byId(id))) ?? []);
}

/** @type {(ttys: string[], wanted: string[]) => [string, number][]} */
const indexed = (ttys, wanted) =>
  ttys.flatMap((tty, index) => (wanted.includes(tty) ? [[tty, index]] : []));

/**
 * A closed tab keeps its old tty, but has no processes.
 * @type {(app: Specifier, ttys: string[]) => Specifier[]}
 */
const terminalTabs = (app, ttys) =>
  inEachWindow(app, (window) =>
    indexed(window.tabs.tty(), ttys)
      .map(([tty, index]) => ({ tty, window, tab: window.tabs[index] }))
      .filter(({ tab }) => tab.processes().length > 0),
  );

/** @type {(app: Specifier, ttys: string[]) => Specifier[]} */
const itermSessions = (app, ttys) =>
  inEachWindow(app, (window) => {
    /** @type {string[][]} */
    const tabs = window.tabs.sessions.tty();
    return tabs.flatMap((sessions, number) => {
      const tab = window.tabs[number];
      return indexed(sessions, ttys).map(([tty, index]) => {
        return { tty, window, tab, session: tab.sessions[index] };
      });
    });
  });

/** @type {Record<string, Record<string, (app: Specifier, request: Message) => unknown>>} */
const ACTIONS = {
  "com.apple.Terminal": {
    tabs(app, { ttys }) {
      const front = () => app.windows[app.windows.visible().indexOf(true)];
      const shown = app.frontmost() && attempt(() => front().selectedTab.tty());
      return terminalTabs(app, ttys).map(({ tty, tab }) => {
        return { id: tty, tty, title: tab.customTitle(), isSelected: tty === shown };
      });
    },
    select(app, { id }) {
      for (const { window, tab } of terminalTabs(app, [id])) {
        tab.selected = true;
        window.miniaturized = false;
        window.frontmost = true;
      }
    },
  },

  "com.googlecode.iterm2": {
    tabs(app, { ttys }) {
      const shown = app.frontmost() && attempt(() => app.currentWindow.currentSession.tty());
      return itermSessions(app, ttys).map(({ tty, session }) => {
        // A session's name is what its profile makes of this.
        const title = session.variable({ named: "terminalWindowName" });
        return { id: tty, tty, title, isSelected: tty === shown };
      });
    },
    select(app, { id }) {
      for (const { window, tab, session } of itermSessions(app, [id])) {
        session.select();
        tab.select();
        window.select();
      }
    },
  },

  "com.mitchellh.ghostty": {
    // Version 1.3.1 has no ttys, so all terminals are listed, with their folders.
    tabs(app) {
      const { terminals } = app;
      /** @type {string[][]} */
      const [ids, titles] = [terminals.id(), terminals.name()];
      const folders = terminals.workingDirectory();
      const ttys = attempt(() => terminals.tty()) ?? [];
      const shown =
        app.frontmost() && attempt(() => app.frontWindow.selectedTab.focusedTerminal.id());
      return ids.map((id, at) => {
        const isSelected = id === shown;
        return { id, tty: ttys[at], folder: folders[at], title: titles[at], isSelected };
      });
    },
    select(app, { id }) {
      app.focus(app.terminals.byId(id));
    },
  },

  [SYSTEM_EVENTS]: {
    // Raises the window with the title, if one is given, and lists all titles from the front.
    windows(app, { editor, title }) {
      const { windows } = app.applicationProcesses.whose({ bundleIdentifier: editor })[0];
      if (title) windows.byName(title).actions.byName("AXRaise").perform();
      return windows.name().filter(Boolean);
    },
  },
};

/** @param {Message} request */
function answer(request) {
  try {
    const app = Application(request.app);
    // An event would start a terminal that has quit. iTerm2's shells outlive it.
    if (request.app !== SYSTEM_EVENTS && !app.running()) {
      return { Err: { number: NOT_RUNNING, message: "its terminal has quit" } };
    }
    // Any event that needs the permission makes macOS ask for it.
    if (request.action === "ask") return { Ok: app.windows.length };
    return { Ok: ACTIONS[request.app][request.action](app, request) ?? null };
  } catch (/** @type {Specifier} */ error) {
    return { Err: { number: error.errorNumber, message: String(error.message) } };
  }
}

/**
 * Half an emoji, as in a title that was cut short, would make the JSON unreadable.
 * @type {(key: string, value: unknown) => unknown}
 */
const withWholeCharacters = (_, value) =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "") : value;

// eslint-disable-next-line no-unused-vars -- osascript calls it.
function run() {
  ObjC.import("Foundation");
  const utf8 = $.NSUTF8StringEncoding;
  for (;;) {
    // A request is short and written in one piece, and the next one waits for its answer.
    const data = $.NSFileHandle.fileHandleWithStandardInput.availableData;
    const line = ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, utf8));
    if (!line) return;
    const reply = $(`${JSON.stringify(answer(JSON.parse(line)), withWholeCharacters)}\n`);
    $.NSFileHandle.fileHandleWithStandardOutput.writeData(reply.dataUsingEncoding(utf8));
  }
}
