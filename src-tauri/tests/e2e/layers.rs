//! The core's modules keep their order.

use std::fs;
use std::path::{Path, PathBuf};

/// A module of the core imports only those that come before it.
const ORDER: &str = "util model os away awake microphone paths template agents sound config focus \
                     notifier setup identify monitor sessions delivery runner watching tools ipc mcp \
                     remote health server";

/// The Rust files at or below `path`, without those of tests, which may import anything.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().unwrap().to_string_lossy().ends_with("tests") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|it| sources(&it.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.to_owned()))
    }
}

/// The names after `crate::` that `module` must not use. A group, `crate::{…}`, gives an empty one.
fn forbidden<'a>(module: &str, source: &'a str) -> Vec<&'a str> {
    let position = ORDER.split_whitespace().position(|it| it == module);
    let position = position.unwrap_or_else(|| panic!("{module} is not listed in ORDER"));
    let allowed: Vec<_> = ORDER.split_whitespace().take(position + 1).collect();
    (source.lines().take_while(|line| !line.ends_with("mod tests {")))
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split("crate::").skip(1))
        .filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .filter(|name| !allowed.contains(name))
        .collect()
}

#[test]
fn the_modules_of_the_core_import_only_earlier_ones() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("src-tauri/core/src");
    let files = sources(&core);
    assert!(files.contains(&core.join("util/mod.rs")));
    for file in files.iter().filter(|file| !file.ends_with("lib.rs")) {
        let top = Path::new(file.strip_prefix(&core).unwrap().iter().next().unwrap());
        let source = fs::read_to_string(file).unwrap();
        let found = forbidden(&top.file_stem().unwrap().to_string_lossy(), &source);
        assert!(found.is_empty(), "{} imports {found:?}", file.display());
    }
}

#[test]
fn a_later_module_or_a_group_is_found_but_not_in_a_comment_or_a_test() {
    let source = "use crate::util::text;\nuse crate::{a, b};\nfn f(_: crate::server::Server) {}\n\
                  // crate::ipc\nmod tests {\nuse crate::tools;";
    assert_eq!(forbidden("model", source), ["", "server"]);
}
