//! Unix sockets, in a folder that only the user can enter.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tokio::net::UnixListener;
pub use tokio::net::UnixStream as Stream;

use super::PATH_LIMIT;
use crate::model::SocketKind;
use crate::util::{files, text};

pub struct Listener(UnixListener);

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// `/tmp` stands in for a home folder that is read-only, or whose path is too long.
pub fn folders(home: &Path) -> Vec<PathBuf> {
    let name = text::fingerprint(home.as_os_str().as_encoded_bytes());
    let spare = PathBuf::from(format!("/tmp/deskpoke-{}-{name:016x}", user()));
    let fits = |folder: &PathBuf| socket(folder, SocketKind::Remote).as_os_str().len() < PATH_LIMIT;
    [home.join(".local/state/deskpoke"), spare].into_iter().filter(fits).collect()
}

/// The remote socket has a folder to itself, which a container can mount.
pub fn socket(folder: &Path, socket_kind: SocketKind) -> PathBuf {
    folder.join(match socket_kind {
        SocketKind::Local => "app.sock",
        SocketKind::Remote => "remote/alerts.sock",
    })
}

/// Anyone can plant a folder or a link in `/tmp`.
pub fn is_ours(folder: &Path) -> bool {
    let owner = |found: io::Result<fs::Metadata>| found.ok().map(|found| found.uid());
    owner(folder.symlink_metadata()) == Some(user()) && owner(folder.metadata()) == Some(user())
}

pub fn make_ours(folder: &Path) -> io::Result<()> {
    files::create_private_folder(folder)?;
    if !is_ours(folder) {
        let message = format!("{} belongs to another user; have it removed", folder.display());
        return Err(io::Error::new(ErrorKind::PermissionDenied, message));
    }
    if folder.metadata()?.mode() & 0o077 != 0 {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// Nothing is there, or a socket that nobody listens on.
pub fn is_vacant(path: &Path) -> bool {
    let is_dead = || {
        std::os::unix::net::UnixStream::connect(path)
            .is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
    };
    path.symlink_metadata().map_or(true, |found| found.file_type().is_socket() && is_dead())
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    let stream = Stream::connect(path).await?;
    // For a forwarded socket, it may be sshd that listens, as root.
    if ![user(), 0].contains(&stream.peer_cred()?.uid()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "another user listens on it"));
    }
    Ok(stream)
}

/// The process at the other end, by the id that it has for us.
pub fn peer_pid(stream: &Stream) -> Option<u32> {
    stream.peer_cred().ok()?.pid()?.try_into().ok()
}

impl Listener {
    pub fn bind(path: &Path) -> io::Result<Self> {
        files::create_private_folder(path.parent().unwrap_or(path))?;
        let _ = fs::remove_file(path);
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    /// The next connection of this user's.
    pub async fn accept(&self) -> io::Result<Stream> {
        loop {
            let (stream, _) = self.0.accept().await?;
            match stream.peer_cred() {
                Ok(peer) if peer.uid() == user() => return Ok(stream),
                _ => tracing::warn!("refused a connection from another user"),
            }
        }
    }
}
