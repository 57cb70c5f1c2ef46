// Generated from the Rust types, by: UPDATE_TYPES=1 cargo test --workspace --lib window::types

export type Agent = { name: string, label: string, reports: string, is_connected: boolean,
/**
 * Why its settings cannot be read, or its entries cannot work.
 */
problem: string | null,
/**
 * What running setup again would do for it.
 */
remedy: Remedy | null, last_heard: string | null,
/**
 * Those that connecting it, or its remedy, would change.
 */
files: Array<string>, };

export type Agents = { found: Array<Agent>,
/**
 * The labels of the known agents that are not installed.
 */
absent: Array<string>, snippet: string, };

export type AlertStatus = { notifications: Check,
/**
 * With the words that the tray has for it.
 */
quiet: [QuietReason, string] | null, };

export type Attempt = { at: string,
/**
 * A tool's name, or the kind of alert.
 */
action: string, sender: string, message: string, status: Status,
/**
 * Why it was held back, or failed.
 */
cause: string, };

export type Attention = { quiet_hours: string, remind_after: string, short_turn: string, stall_after: string, away_after: string, sound: SoundName, sounds: Array<SoundRule>, quiet_when_focused: boolean, quiet_in_calls: boolean, keep_awake: boolean, discover: boolean, hide_details: boolean, click_to_return: boolean, hotkey: string, ignore: Array<IgnoreRule>, };

export type Backend = "auto" | "apple" | "folder";

export type Change = {
/**
 * Dotted, like `notification.levels.info.icon`.
 */
key: string, value: unknown, };

export type Check = { name: string, status: Verdict, detail: string, fix: string | null, };

export type Colour = "orange" | "red" | "purple" | "blue" | "green" | "grey";

export type Commands = { linux: string, macos: string, windows: string, };

export type Config = { notification: Notification, attention: Attention, notes: Notes, remotes: Array<Remote>,
/**
 * `None` follows another tool's switch: see [`ToolName::follows`].
 */
tools: { [key in ToolName]?: boolean | null }, };

export type Editor = { label: string, extension: ExtensionState, };

export type ExtensionState = "missing" | "outdated" | "installed";

export type Fault = { line: number | null, message: string, };

export type Findings = { fault: Fault | null, warnings: Array<Fault>, };

export type IgnoreRule = { agent?: string, project?: string, reason?: Reason, };

export type Level = "info" | "warning" | "error" | "success";

export type LevelStyle = { urgency: Urgency, icon: string, sound: SoundName, };

export type Levels = { info: LevelStyle, warning: LevelStyle, error: LevelStyle, success: LevelStyle, };

export type LinkStatus = { name: string, connected: boolean,
/**
 * Of the `deskpoke` on the host, once that has answered.
 */
version: string | null,
/**
 * Why it is not connected, and the way out.
 */
error: string | null, };

export type Mode = "library" | "command";

export type Notes = { backend: Backend, folder: string, account: string, apple_folder: string, };

export type Notification = { dry_run: boolean, verbose: boolean, mute: boolean, mute_until: string, volume: number, mode: Mode, commands: Commands, title: Template, template: Templates, levels: Levels, };

export type Preview = { heading: string, body: string, urgency: Urgency, icon: string, level: Level, sound: string | null,
/**
 * The program and its arguments, if a command would run.
 */
words: Array<string> | null, };

export type QuietReason = "mute" | "quiet_hours" | "dry_run" | "do_not_disturb" | "call";

export type Reason = "approval" | "input" | "failed" | "limited" | "done";

export type Remedy = "repair" | "update";

export type Remote = { name: string,
/**
 * Runs a program on the host. It is split as a shell would, and defaults to `ssh NAME`.
 */
command?: string,
/**
 * The program to copy there, if it is not the one that came with the app.
 */
bridge?: string, };

export type Sample = Reason | Level;

export type Session = { state_label: string, colour: Colour,
/**
 * What the message adds to the state.
 */
detail: string,
/**
 * What tells it from a twin where its name does not, such as its terminal.
 */
mark: string | null, id: string, name: string | null, state: State, message: string, since: string, requests: Array<string>, label: string, dismissed: boolean,
/**
 * False while the link to its host is down.
 */
reachable: boolean,
/**
 * The question with which a finished turn's reply ends.
 */
question: string | null, resets_at: string | null, snoozed_until?: string, agent: string, project: string, branch: string | null,
/**
 * Named only for a remote agent.
 */
host: string | null, };

export type SessionGroup = {
/**
 * `None` while it has no sessions.
 */
heading: string | null, sessions: Array<Session>, };

export type Snapshot = { config: Config, file: string,
/**
 * `null` if the file cannot be read as text.
 */
text: string | null,
/**
 * Why the file is broken. `config` is then the last good one.
 */
fault: Fault | null, warnings: Array<Fault>, is_muted: boolean,
/**
 * The end of a timed mute, on the local clock.
 */
muted_until: string | null, starts_at_login: boolean,
/**
 * Whether `deskpoke` is only inside the app's bundle.
 */
lacks_command: boolean,
/**
 * The tools that are on, by their own switch or by the one that they follow.
 */
offered_tools: Array<ToolName>,
/**
 * `null` while notes go to Apple Notes.
 */
notes_folder: string | null, system: keyof Commands,
/**
 * Each template variable, and what it is.
 */
variables: Array<[string, string]>,
/**
 * Each reason that a rule can name, with its label.
 */
reasons: Array<[Reason, string]>,
/**
 * The ignore rules, in the tray's words.
 */
ignored: string | null, };

export type SoundName = string;

export type SoundRule = { agent?: string, project?: string, reason?: Reason, sound: SoundName, };

export type State = "approval" | "input" | "failed" | "limited" | "stalled" | "working" | "done" | "idle";

export type Status = "shown" | "played" | "done" | "suppressed" | "dry_run" | "failed";

export type Template = string;

export type Templates = { default: Template, info: Template, warning: Template, error: Template, success: Template, };

export type TestResult = { was_shown: boolean, text: string, };

export type ToolName = "poke" | "play_system_sound" | "haunt_desktop" | "read_project_context" | "manage_memory" | "create_note" | "search_notes" | "get_note_content" | "list_notes" | "update_note" | "delete_note";

export type Urgency = "low" | "normal" | "critical";

export type Verdict = "ok" | "warning" | "failed";
