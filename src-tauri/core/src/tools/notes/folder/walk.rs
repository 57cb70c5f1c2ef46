//! Finds the note files under a folder.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use crate::tools::notes::error::NotesError;
use crate::tools::notes::matching::on_one_line;
use crate::tools::notes::note::Found;
use crate::util::files;

const EXTENSIONS: [&str; 3] = ["md", "markdown", "txt"];

#[derive(Clone)]
pub struct NoteFile {
    pub path: PathBuf,
    /// Its path inside the store.
    pub id: String,
    /// Whether it is a symbolic link or lies behind one, and so may be outside the store.
    pub is_linked: bool,
}

impl NoteFile {
    pub fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }
}

struct Folder {
    path: PathBuf,
    /// With every link resolved.
    real_path: PathBuf,
    is_linked: bool,
}

struct Walk<'a> {
    root: &'a Path,
    real_root: PathBuf,
    /// Links go to the back, so that a folder is read under its own name if it has one here.
    pending: VecDeque<Folder>,
    found: Found<NoteFile>,
}

/// Leaves out what is hidden, such as the trash. No folder is read twice.
pub fn note_files(root: &Path) -> Result<Found<NoteFile>, NotesError> {
    let found = Found { notes: Vec::new(), unread: Vec::new() };
    let real_root = match root.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(found),
        result => result.map_err(|error| NotesError::Folder(root.to_owned(), error))?,
    };
    let first = Folder { path: root.to_owned(), real_path: real_root.clone(), is_linked: false };
    let mut walk = Walk { root, real_root, pending: [first].into(), found };
    let mut visited = HashSet::new();
    while let Some(folder) = walk.pending.pop_front() {
        if !visited.insert(folder.real_path.clone()) {
            continue;
        }
        match fs::read_dir(&folder.path).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Ok(mut entries) => {
                entries.sort_by_cached_key(DirEntry::file_name);
                entries.iter().for_each(|entry| walk.visit(&folder, entry));
            }
            Err(error) if folder.path == root => {
                return Err(NotesError::Folder(folder.path, error));
            }
            Err(error) => walk.skip(&folder.path, &files::cause(&error)),
        }
    }
    // A file that is replaced during the walk can be listed twice.
    walk.found.notes.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
    Ok(walk.found)
}

impl Walk<'_> {
    fn visit(&mut self, parent: &Folder, entry: &DirEntry) {
        let (name, path) = (entry.file_name(), entry.path());
        let Ok(kind) = entry.file_type() else { return };
        if name.as_encoded_bytes().starts_with(b".") {
            return;
        }
        let extension = Path::new(&name).extension().unwrap_or_default();
        let is_note = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is_linked = parent.is_linked || kind.is_symlink();
        if kind.is_dir() {
            let real_path = parent.real_path.join(name);
            self.pending.push_front(Folder { path, real_path, is_linked });
        } else if is_note && (kind.is_file() || path.is_file()) {
            self.found.notes.push(NoteFile { id: self.id_of(&path), path, is_linked });
        } else if kind.is_symlink() {
            match path.canonicalize() {
                Ok(real_path) if real_path.is_dir() => self.follow(path, real_path),
                // It may be a folder on a drive that is not mounted.
                Err(error) if extension.is_empty() => self.skip(&path, &files::cause(&error)),
                _ => {}
            }
        }
    }

    fn follow(&mut self, path: PathBuf, real_path: PathBuf) {
        if self.real_root.ancestors().skip(1).any(|above| above == real_path) {
            self.skip(&path, "it links to a folder that holds the notes folder");
        } else {
            self.pending.push_back(Folder { path, real_path, is_linked: true });
        }
    }

    fn skip(&mut self, path: &Path, cause: &str) {
        self.found.unread.push(format!("{} ({cause})", self.id_of(path)));
    }

    fn id_of(&self, path: &Path) -> String {
        // Every path was made by adding to the root, so no parts need comparing.
        let inside = &path.as_os_str().as_encoded_bytes()[self.root.as_os_str().len()..];
        on_one_line(String::from_utf8_lossy(inside).trim_start_matches(path::is_separator))
    }
}
