// The commands of src-tauri/app/src/window/commands. Each rejects with a sentence for the person.

/** @import * as T from "./types.js" */

const { invoke } = __TAURI__.core;

/** @type {() => Promise<T.Snapshot>} */
export const snapshot = () => invoke("snapshot");
/** @type {(changes: T.Change[]) => Promise<void>} */
export const set = (changes) => invoke("set", { changes });
/** @type {(change: T.Change) => Promise<void>} */
export const checkChange = (change) => invoke("check_change", { change });
/** @type {(text: string) => Promise<T.Findings>} */
export const checkText = (text) => invoke("check_text", { text });
/** @type {(text: string, basedOn: string) => Promise<void>} */
export const saveText = (text, basedOn) => invoke("save_text", { text, basedOn });
/** @type {(sample: T.Sample, changes: T.Change[]) => Promise<T.Preview>} */
export const preview = (sample, changes) => invoke("preview", { sample, changes });

/** @type {() => Promise<T.Agents>} */
export const agents = () => invoke("agents");
/** @type {(name: string, connected: boolean) => Promise<string[]>} */
export const setConnected = (name, connected) => invoke("set_connected", { name, connected });
/** @type {() => Promise<T.Editor[]>} */
export const editors = () => invoke("editors");
/** @type {(label: string, installed: boolean) => Promise<void>} */
export const setEditorExtension = (label, installed) =>
  invoke("set_editor_extension", { label, installed });

/** @type {() => Promise<T.LinkStatus[]>} */
export const hosts = () => invoke("hosts");
/** @type {(name: string, command: string) => Promise<string>} */
export const addHost = (name, command) => invoke("add_host", { name, command });
/** @type {(name: string) => Promise<string>} */
export const removeHost = (name) => invoke("remove_host", { name });

/** @type {() => Promise<T.SessionGroup[]>} */
export const sessions = () => invoke("sessions");
/** @type {(id: string | null) => Promise<void>} */
export const dismiss = (id) => invoke("dismiss", { id });
/** @type {() => Promise<void>} */
export const dismissFinished = () => invoke("dismiss_finished");
/** @type {(id: string) => Promise<void>} */
export const jump = (id) => invoke("jump", { id });
/** @type {(id: string) => Promise<string | null>} */
export const goTo = (id) => invoke("go_to", { id });
/** @type {(id: string, minutes: number) => Promise<void>} */
export const snooze = (id, minutes) => invoke("snooze", { id, minutes });
/** @type {(project: string) => Promise<void>} */
export const ignoreProject = (project) => invoke("ignore_project", { project });

/** @type {() => Promise<T.Attempt[]>} */
export const activity = () => invoke("activity");
/** @type {(level: T.Level) => Promise<T.TestResult>} */
export const sendTest = (level) => invoke("send_test", { level });

/** @type {() => Promise<T.AlertStatus>} */
export const status = () => invoke("status");
/** @type {() => Promise<boolean>} */
export const lacksGnomeExtension = () => invoke("lacks_gnome_extension");
/** @type {() => Promise<void>} */
export const enableGnomeExtension = () => invoke("enable_gnome_extension");
/** @type {() => Promise<void>} */
export const linkCommand = () => invoke("link_command");
/** @type {(on: boolean) => Promise<void>} */
export const setStartAtLogin = (on) => invoke("set_start_at_login", { on });
/** @type {() => Promise<void>} */
export const openConfig = () => invoke("open_config");
/** @type {() => Promise<void>} */
export const openLog = () => invoke("open_log");
/** @type {(unsaved: boolean) => Promise<void>} */
export const setUnsaved = (unsaved) => invoke("set_unsaved", { unsaved });
/** @type {() => Promise<void>} */
export const close = () => invoke("close");
/** @type {() => Promise<void>} */
export const quit = () => invoke("quit");
