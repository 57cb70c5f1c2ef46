//! The local socket: where it is, who may use it, and which app owns it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::system::{Listener, Stream, connect, peer_pid};
use super::host;
use crate::model::SocketKind;
use crate::util::{files, text};

/// Names the socket of an app elsewhere, in place of this user's own.
pub const SOCKET_VARIABLE: &str = "DESKPOKE_SOCKET";
/// Of a socket, with its closing NUL, on macOS; Linux allows four more.
const PATH_LIMIT: usize = 104;
const LOCK: &str = "app.lock";
/// An app that is just ending gets this long to let go.
const CLAIM_TIMEOUT: Duration = Duration::from_millis(100);

/// Follows from the home folder and the user alone, since MCP clients strip all else.
#[derive(Clone, Debug)]
pub struct Address {
    /// Where the sockets and the files beside them may be, the best first.
    folders: Vec<PathBuf>,
}

/// Makes its holder the one app of this user, until it is dropped or the process dies.
pub struct Claim {
    _lock: File,
    pub folder: PathBuf,
}

/// The socket that `DESKPOKE_SOCKET` names.
pub fn chosen() -> Option<PathBuf> {
    std::env::var_os(SOCKET_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

impl Address {
    pub fn new(home: &Path) -> Self {
        // Another spelling of the same folder must lead to the same app.
        let home = if cfg!(unix) { home.canonicalize().ok() } else { None }.unwrap_or(home.into());
        Self { folders: system::folders(&home) }
    }

    /// That of this machine's monitor, for a link or for the socket that `DESKPOKE_SOCKET` names.
    pub fn of_monitor(&self) -> Self {
        // The nodes of a cluster share one home folder. A Mac's name changes with its network.
        let machine = cfg!(target_os = "linux").then(host::name);
        let suffix = text::fingerprint(format!("{machine:?} {:?}", chosen())) as u32;
        let beside = |folder: &PathBuf| {
            let mut name = folder.clone().into_os_string();
            name.push(format!("-monitor-{suffix:08x}"));
            PathBuf::from(name)
        };
        let fits =
            |it: &PathBuf| system::socket(it, SocketKind::Local).as_os_str().len() < PATH_LIMIT;
        Self { folders: self.folders.iter().map(beside).filter(fits).collect() }
    }

    /// The running app's folder, else the best one that exists.
    pub fn folder(&self) -> Option<PathBuf> {
        let ours: Vec<_> = self.folders.iter().filter(|folder| system::is_ours(folder)).collect();
        let claimed = ours.iter().find(|folder| ours.len() > 1 && is_claimed(folder));
        claimed.or(ours.first()).map(|folder| folder.to_path_buf())
    }

    /// The running app's folder, else the best one that can be written.
    pub fn make_folder(&self) -> io::Result<PathBuf> {
        if let Some(folder) = self.folder().filter(|folder| is_claimed(folder)) {
            return Ok(folder);
        }
        let mut result = Err(ErrorKind::NotFound.into());
        for folder in &self.folders {
            result = system::make_ours(folder)
                .and_then(|()| files::private_file().write(true).open(folder.join(LOCK)))
                .map(|_| folder.clone());
            if result.is_ok() {
                break;
            }
        }
        result
    }

    pub fn socket(&self, socket_kind: SocketKind) -> PathBuf {
        let folder = self.folder().or(self.folders.first().cloned()).unwrap_or_default();
        system::socket(&folder, socket_kind)
    }

    /// Whether an app runs, even a hung one.
    pub fn is_claimed(&self) -> bool {
        self.folder().is_some_and(|folder| is_claimed(&folder))
    }

    /// `None` if another app has it.
    pub fn claim(&self) -> io::Result<Option<Claim>> {
        let folder = self.make_folder()?;
        loop {
            match files::lock(&folder.join(LOCK), CLAIM_TIMEOUT) {
                Ok(lock) => return Ok(Some(Claim { _lock: lock, folder })),
                Err(error) if error.kind() != ErrorKind::TimedOut => return Err(error),
                Err(_) if is_claimed(&folder) => return Ok(None),
                // Only another process's look at the lock is in the way.
                Err(_) => {}
            }
        }
    }
}

impl Claim {
    /// With the claim held, whatever lies at the socket's path is a dead app's and safe to remove.
    pub fn listen(&self, socket_kind: SocketKind) -> io::Result<Listener> {
        Listener::bind(&system::socket(&self.folder, socket_kind))
    }

    /// Bridges in the app's own environment look for it there. A path in use is left alone.
    pub fn listen_on_chosen(&self) -> Option<Listener> {
        let path = chosen().filter(|path| system::is_vacant(path))?;
        let warn = |error: &io::Error| {
            tracing::warn!("cannot listen on {}: {}", path.display(), files::cause(error));
        };
        Listener::bind(&path).inspect_err(warn).ok()
    }
}

fn is_claimed(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock)))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn one_app_holds_the_claim_until_it_lets_go() {
        let home = tempfile::tempdir().unwrap();
        let address = Address::new(home.path());
        assert!(!address.is_claimed());
        let claim = address.claim().unwrap().unwrap();
        assert!(address.is_claimed() && address.claim().unwrap().is_none());
        assert_eq!(claim.folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }

    #[test]
    fn a_slow_look_at_the_lock_is_not_taken_for_an_app() {
        let home = tempfile::tempdir().unwrap();
        let address = Address::new(home.path());
        let look = File::open(address.make_folder().unwrap().join(LOCK)).unwrap();
        look.lock_shared().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(3 * CLAIM_TIMEOUT);
            drop(look);
        });
        assert!(address.claim().unwrap().is_some());
    }

    #[tokio::test]
    async fn two_homes_too_long_for_a_socket_get_one_each() {
        let root = tempfile::tempdir().unwrap();
        let sockets = ["a", "b"].map(|name| Address::new(&root.path().join(name.repeat(150))));
        assert_ne!(sockets[0].socket(SocketKind::Local), sockets[1].socket(SocketKind::Local));
        let claim = sockets[0].claim().unwrap().unwrap();
        let _listener = claim.listen(SocketKind::Remote).unwrap();
        connect(&sockets[0].socket(SocketKind::Remote)).await.unwrap();
        std::fs::remove_dir_all(&claim.folder).unwrap();
    }
}
