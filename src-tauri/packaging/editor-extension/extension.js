// Each window of the editor runs this once, and listens on a socket that only its user can open.
// A connection carries one line of JSON each way. The other end is core/src/focus/editor/window.rs.

const fs = require("node:fs");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: delay } = require("node:timers/promises");
const vscode = require("vscode");

const IS_WINDOWS = process.platform === "win32";
const FOLDER = IS_WINDOWS ? "AppData/Local/deskpoke/run/editors" : ".local/state/deskpoke/editors";
/** In bytes, on macOS. Node would cut a longer path short, and listen somewhere else. */
const SOCKET_PATH_LIMIT = 103;
const REQUEST_LIMIT = 4096;
/** Older versions and some forks lack it. */
const FOCUS_WINDOW = "workbench.action.focusWindow";

/**
 * @typedef {{ method: "describe", remote: boolean } | { method: "state" } | { method: "raise" }
 *   | { method: "show", pid: number } | { method: "open_claude", session: string }} Request
 */

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  // In code-server the window counts as remote, but we run beside its terminals.
  const isRemote =
    vscode.env.remoteName !== undefined &&
    context.extension.extensionKind === vscode.ExtensionKind.UI;
  const entry = path.join(os.homedir(), FOLDER, String(process.pid));
  if (!IS_WINDOWS && Buffer.byteLength(entry) > SOCKET_PATH_LIMIT) {
    throw new Error(`${entry} is too long a path for a socket`);
  }
  fs.mkdirSync(path.dirname(entry), { recursive: true, mode: 0o700 });
  fs.rmSync(entry, { force: true });
  // A named pipe is in no folder, so an empty file stands for it.
  if (IS_WINDOWS) fs.writeFileSync(entry, "");

  const server = net.createServer((socket) => serve(socket, isRemote));
  server.on("error", (error) => console.error(`Deskpoke cannot listen: ${error.message}`));
  server.listen(IS_WINDOWS ? `\\\\.\\pipe\\deskpoke-editor-${process.pid}` : entry);
  const dispose = () => {
    server.close();
    fs.rmSync(entry, { force: true });
  };
  context.subscriptions.push({ dispose });
};

/** @type {(socket: net.Socket, isRemote: boolean) => void} */
function serve(socket, isRemote) {
  let line = "";
  socket.setEncoding("utf8").on("error", () => socket.destroy());
  socket.on("data", async (chunk) => {
    line += chunk;
    if (line.length > REQUEST_LIMIT) socket.destroy();
    if (socket.destroyed || !line.endsWith("\n")) return;
    try {
      socket.end(`${JSON.stringify({ result: await answer(JSON.parse(line), isRemote) })}\n`);
    } catch (error) {
      socket.end(`${JSON.stringify({ error: String(error) })}\n`);
    }
  });
}

/** @type {(request: Request, isRemote: boolean) => Promise<unknown>} */
async function answer(request, isRemote) {
  switch (request.method) {
    case "describe":
      return request.remote === isRemote ? describe(isRemote) : null;
    case "state":
      return state();
    case "raise":
      return raise();
    case "show":
      return show(request.pid);
    case "open_claude":
      return openClaude(request.session);
    default:
      throw new Error("unknown request; run `deskpoke setup` and reload the window");
  }
}

/** @param {boolean} isRemote */
async function describe(isRemote) {
  const shells = await Promise.all(vscode.window.terminals.map(shellId));
  return {
    application: vscode.env.appName,
    project: vscode.workspace.name,
    is_in_browser: vscode.env.uiKind === vscode.UIKind.Web,
    shells: shells.filter((pid) => pid !== undefined),
    remote_name: isRemote ? remoteName() : undefined,
    host_name: isRemote ? await within(500, hostName()) : undefined,
  };
}

async function state() {
  const { activeTerminal, state, tabGroups } = vscode.window;
  return {
    is_focused: state.focused,
    active_shell: activeTerminal && (await shellId(activeTerminal)),
    shows_claude: isClaudeTab(tabGroups.activeTabGroup.activeTab),
  };
}

/** Returns whether the editor has a way to do so. */
async function raise() {
  const canRaise = (await vscode.commands.getCommands(true)).includes(FOCUS_WINDOW);
  if (canRaise) await vscode.commands.executeCommand(FOCUS_WINDOW);
  return canRaise;
}

/** @param {number} pid */
async function show(pid) {
  const terminals = [...vscode.window.terminals];
  const terminal = terminals[(await Promise.all(terminals.map(shellId))).indexOf(pid)];
  terminal?.show();
  // `show` only posts a message to the window. An answer to a later one proves that it arrived.
  await vscode.commands.getCommands(true);
  return terminal !== undefined;
}

/** @param {string} session */
async function openClaude(session) {
  // The link knows only tabs, and opens a second copy of a conversation that is in the side bar.
  const place = vscode.workspace.getConfiguration("claudeCode").get("preferredLocation");
  const hasTab = vscode.window.tabGroups.all.some((group) => group.tabs.some(isClaudeTab));
  if (!hasTab || place === "sidebar") return false;
  const link = vscode.Uri.from({
    scheme: vscode.env.uriScheme,
    authority: "anthropic.claude-code",
    path: "/open",
    query: new URLSearchParams({ session }).toString(),
  });
  await vscode.commands.executeCommand("vscode.open", link);
  return true;
}

/** @param {vscode.Tab | undefined} tab */
function isClaudeTab(tab) {
  const input = tab?.input;
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith("claudeVSCodePanel");
}

/**
 * A terminal whose shell has not started never gives one.
 * @param {vscode.Terminal} terminal
 */
function shellId(terminal) {
  return within(50, terminal.processId);
}

/** The name by which the person connected, as in `ssh-remote+build-box` or `wsl+Ubuntu`. */
function remoteName() {
  const authority = vscode.workspace.workspaceFolders?.[0]?.uri.authority ?? "";
  const name = /^(?:ssh-remote|wsl|tunnel)\+(.+)/.exec(authority)?.[1];
  // A name with a user, a port or capitals is JSON, in hexadecimal.
  const json = Buffer.from(name ?? "", "hex").toString();
  return /^\{.*"hostName":"([^"]+)"/.exec(json)?.[1] ?? name;
}

/** The name that the other machine gives itself, which is all that tells containers apart. */
async function hostName() {
  const authority = vscode.workspace.workspaceFolders?.[0]?.uri.authority;
  const file = vscode.Uri.from({ scheme: "vscode-remote", authority, path: "/etc/hostname" });
  const bytes = await vscode.workspace.fs.readFile(file);
  return Buffer.from(bytes).toString().trim().split(".")[0];
}

/**
 * Gives `undefined` if `work` fails, or takes longer.
 * @type {<T>(milliseconds: number, work: Thenable<T>) => Promise<T | undefined>}
 */
const within = (milliseconds, work) =>
  Promise.race([work, delay(milliseconds, undefined)]).catch(() => undefined);
