//! Signals, and children that die even if the test program is killed.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::{fs, io, mem, thread};

use rustix::process::{self, Pid, Signal};

use crate::harness::{Process, wait_until};

type Order = (Command, Sender<(Command, io::Result<Child>)>);

/// The death signal comes when the parent *thread* ends, so one lasting thread starts every child.
static PARENT: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (sender, orders) = mpsc::channel::<Order>();
    thread::spawn(move || {
        for (mut command, answer) in orders {
            let child = command.spawn();
            answer.send((command, child)).unwrap();
        }
    });
    sender
});

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    // SAFETY: the closure makes bare system calls, which are safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            // A session of its own keeps it off the real terminal. It fails only if it has one.
            let _ = process::setsid();
            Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
        });
    }
    let (sender, answer) = mpsc::channel();
    PARENT.send((mem::replace(command, Command::new("")), sender)).unwrap();
    let (returned, child) = answer.recv().unwrap();
    *command = returned;
    child
}

pub fn kill(child: &mut Child) {
    process::kill_process_group(Pid::from_child(child), Signal::KILL).unwrap();
}

/// Kills what a child has put in other process groups, as Waybar does with its commands. The child
/// must not have been waited for, so that its id is still that of its session.
pub fn kill_session(child: &Child) {
    let member = |folder: fs::DirEntry| {
        let stat = fs::read_to_string(folder.path().join("stat")).ok()?;
        // After the name come the state, the parent, the group and the session.
        let session = stat.rsplit_once(") ")?.1.split(' ').nth(3)?;
        let pid = Pid::from_raw(folder.file_name().to_str()?.parse().ok()?);
        pid.filter(|_| session.parse() == Ok(child.id()))
    };
    for pid in fs::read_dir("/proc").unwrap().flatten().filter_map(member) {
        let _ = process::kill_process(pid, Signal::KILL);
    }
}

impl Process {
    /// Makes the process hang, until [`Process::resume`].
    pub fn pause(&self) {
        self.signal(Signal::STOP);
        wait_until("every thread to stop", || {
            fs::read_dir(format!("/proc/{}/task", self.id())).unwrap().flatten().all(|thread| {
                fs::read_to_string(thread.path().join("stat"))
                    .is_ok_and(|stat| stat.contains(") T "))
            })
        });
    }

    pub fn resume(&self) {
        self.signal(Signal::CONT);
    }

    /// Asks the process to end, as a logout does, and waits until it has.
    pub fn terminate(&mut self) {
        self.signal(Signal::TERM);
        self.wait();
    }

    fn signal(&self, signal: Signal) {
        process::kill_process(Pid::from_raw(self.id().cast_signed()).unwrap(), signal).unwrap();
    }
}
