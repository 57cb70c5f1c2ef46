//! The console of another process on Windows. A process can look only at a console that it is
//! attached to, and Windows ends it if that one closes. So a child process, `deskpoke console`,
//! looks for us.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use windows_sys::Win32::System::Console::{
    AttachConsole, FreeConsole, GetConsoleTitleW, GetConsoleWindow,
};

use super::child;

/// The child may have to start first.
const TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub struct Console {
    /// The handle of its window. In a terminal such as Windows Terminal, each pane has a hidden one.
    pub window: usize,
    pub title: String,
}

impl Console {
    /// `None` if the process has no console that a person could see, or is elevated. Blocks.
    pub fn of(pid: u32) -> Option<Console> {
        Console::ask(pid)?
    }

    /// The outer `None` is a failure of the child.
    pub fn ask(pid: u32) -> Option<Option<Console>> {
        static READER: Mutex<Option<Reader>> = Mutex::new(None);
        let mut slot = READER.lock();
        let mut ask = || {
            let mut reader = slot.take().or_else(Reader::start)?;
            let answer = reader.ask(pid)?;
            *slot = Some(reader);
            Some(answer)
        };
        // The child may have been ended with a console that closed.
        ask().or_else(ask)
    }
}

struct Reader {
    child: Child,
    answers: Receiver<String>,
}

impl Reader {
    fn start() -> Option<Self> {
        let mut command = Command::new(env::current_exe().ok()?.with_file_name("deskpoke.exe"));
        child::detached(command.arg("console")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (sender, answers) = mpsc::channel();
        let mut reader = Self { child: command.spawn().ok()?, answers };
        let mut lines = BufReader::new(reader.child.stdout.take()?).lines().map_while(Result::ok);
        thread::Builder::new().spawn(move || lines.try_for_each(|it| sender.send(it))).ok()?;
        Some(reader)
    }

    fn ask(&mut self, pid: u32) -> Option<Option<Console>> {
        writeln!(self.child.stdin.as_mut()?, "{pid}").ok()?;
        serde_json::from_str(&self.answers.recv_timeout(TIMEOUT).ok()?).ok()
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// The child's side: a line of JSON for each process id on stdin.
pub fn serve() -> io::Result<()> {
    for line in io::stdin().lines() {
        let console = line?.parse().ok().and_then(read);
        writeln!(io::stdout(), "{}", serde_json::json!(console))?;
    }
    Ok(())
}

fn read(pid: u32) -> Option<Console> {
    let mut title = [0; 512];
    // SAFETY: the title's buffer has the given length, and the other calls take no pointers.
    let window = unsafe {
        if AttachConsole(pid) == 0 {
            return None;
        }
        GetConsoleTitleW(title.as_mut_ptr(), title.len() as u32);
        let window = GetConsoleWindow();
        FreeConsole();
        window
    };
    let title = String::from_utf16_lossy(title.split(|unit| *unit == 0).next()?);
    (!window.is_null()).then_some(Console { window: window as usize, title })
}
