//! The command line of a hook, which an agent hands to a shell.

use std::borrow::Cow;

use crate::agents::Environment;
use crate::os::short_path;
use crate::os::socket::SOCKET_VARIABLE;

/// Ends a command that must succeed even once Deskpoke is gone.
const NEVER_FAIL: &str = " || true";

/// A `deskpoke hook` command that is in an agent's settings.
pub struct HookCommand<'a> {
    /// All that comes before `hook`, as it was written.
    start: &'a str,
    program: String,
    socket: Option<String>,
    /// All that follows `hook`, as it was written: the person may have added flags.
    pub arguments: &'a str,
}

impl<'a> HookCommand<'a> {
    /// `None` for any other command, and for one that runs more than Deskpoke.
    pub fn parse(command: &'a str, env: &Environment) -> Option<Self> {
        command.match_indices(" hook").find_map(|(at, word)| {
            let (start, arguments) = (&command[..at], &command[at + word.len()..]);
            let separator = if env.system == "windows" { "/" } else { "\\" };
            let mut words = shlex::split(&start.replace('\\', separator))?;
            let program = words.pop().filter(|program| env.is_deskpoke(program))?;
            let assignment = format!("{SOCKET_VARIABLE}=");
            let is_alone = words.iter().all(|word| word == "env" || word.starts_with(&assignment))
                && (arguments.is_empty() || arguments.starts_with(' '))
                && !arguments.trim_end_matches(NEVER_FAIL).contains([';', '|', '&', '\n']);
            let socket = words.iter().find_map(|word| word.strip_prefix(&assignment));
            is_alone.then_some(Self { start, program, socket: socket.map(Into::into), arguments })
        })
    }

    pub fn runs(&self, env: &Environment) -> bool {
        env.has_program(&self.expand(&self.program, env))
    }

    /// Whether it works here without naming this machine's folders, as in a file that several share.
    pub fn is_portable(&self, env: &Environment) -> bool {
        let is_general = self.program.starts_with(['~', '$']) || !self.program.contains('/');
        let socket = self.socket.as_ref().map(|socket| self.expand(socket, env));
        is_general && self.runs(env) && (socket == env.socket || env.system == "windows")
    }

    /// The same program with other arguments, which start with a space.
    pub fn with(&self, arguments: &str) -> String {
        format!("{} hook{arguments}", self.start)
    }

    /// Replaces the `~` or the variable at the start of a word, where a shell would.
    fn expand(&self, word: &str, env: &Environment) -> String {
        let (first, rest) = word.split_once('/').unwrap_or((word, ""));
        let follows = |quote| self.start.contains(&format!("{quote}{first}"));
        let folder = match first.strip_prefix('$').map(|name| name.trim_matches(['{', '}'])) {
            _ if follows('\'') => None,
            Some("HOME") => Some(env.home.clone()),
            Some(name) => env.folder_in(name),
            None => (first == "~" && !follows('"')).then(|| env.home.clone()),
        };
        folder.map_or(word.into(), |folder| folder.join(rest).to_string_lossy().into_owned())
    }
}

/// `arguments` is shell text, and starts with a space.
pub fn hook_command(env: &Environment, arguments: &str) -> String {
    let start = match (env.system, &env.socket) {
        // No assignment suits all of its shells; a hook inherits the agent's variables.
        ("windows", _) => windows_program(&env.bridge, short_path::of(&env.bridge).as_deref()),
        (_, None) => posix_word(&env.bridge).into(),
        // Codex uses the login shell, and only some of those take a bare assignment.
        (_, Some(socket)) => {
            format!("env {SOCKET_VARIABLE}={} {}", posix_word(socket), posix_word(&env.bridge))
        }
    };
    format!("{start} hook{arguments}")
}

fn posix_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).expect("a path from the system holds no NUL")
}

/// An agent may use Git Bash, PowerShell or cmd, and some escape quotes on the way there. So a name
/// that needs quotes gives way to its `short` one. Where a drive keeps none, the quotes go around
/// single folders, since PowerShell only prints a command that starts with one.
fn windows_program(path: &str, short: Option<&str>) -> String {
    let is_plain =
        |name: &&str| name.chars().all(|it| it.is_alphanumeric() || "._-:+~".contains(it));
    let [long, short] =
        [path, short.unwrap_or(path)].map(|it| it.trim_start_matches(r"\\?\").split(['\\', '/']));
    let parts =
        long.zip(short).map(|(long, short)| match [long, short].into_iter().find(is_plain) {
            Some(plain) => plain.to_owned(),
            None if long.contains(['$', '`']) => format!("'{long}'"),
            None => format!("\"{long}\""),
        });
    parts.collect::<Vec<_>>().join("/")
}

#[test]
fn on_windows_only_a_name_that_needs_quotes_is_shortened() {
    let long = r"C:\Program Files\Jürgens-tools\a b\deskpoke.exe";
    let short = r"C:\PROGRA~1\JRGENS~1\a b\DESKPOKE.EXE";
    assert_eq!(
        windows_program(long, Some(short)),
        r#"C:/PROGRA~1/Jürgens-tools/"a b"/deskpoke.exe"#
    );
}
