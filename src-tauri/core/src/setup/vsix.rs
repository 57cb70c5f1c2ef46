//! The editor extension as a .vsix, which is a ZIP archive. It is made here, so that a build needs
//! no npm.

use serde_json::Value;

pub const ID: &str = "deskpoke.deskpoke";
/// An editor keeps each version in a folder of its own, so every release has a new one.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const MANIFEST: &str = include_str!("../../../packaging/editor-extension/package.json");
const SOURCE: &str = include_str!("../../../packaging/editor-extension/extension.js");

pub fn bytes() -> Vec<u8> {
    let mut manifest: Value = serde_json::from_str(MANIFEST).expect("package.json is JSON");
    manifest["version"] = VERSION.into();
    zip(&[("extension/package.json", &format!("{manifest:#}")), ("extension/extension.js", SOURCE)])
}

/// With no compression. `files` are a few small texts, with their names.
fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let short = |number: usize| (number as u16).to_le_bytes();
    let long = |number: usize| (number as u32).to_le_bytes();
    let (mut entries, mut index) = (Vec::new(), Vec::new());
    for (name, text) in files {
        let (name, text) = (name.as_bytes(), text.as_bytes());
        // Format 1.0, no flags, no compression, at midnight on 1 January 1980.
        let fixed = [10, 0, 0, 0, 0, 0, 0, 0, 0x21, 0];
        let (checksum, size) = (crc32fast::hash(text).to_le_bytes(), long(text.len()));
        let header = [&fixed[..], &checksum, &size, &size, &short(name.len()), &[0; 2]].concat();
        let offset = long(entries.len());
        index.extend([&b"PK\x01\x02"[..], &short(10), &header, &[0; 10], &offset, name].concat());
        entries.extend([&b"PK\x03\x04"[..], &header, name, text].concat());
    }
    let (count, size, offset) = (short(files.len()), long(index.len()), long(entries.len()));
    [&entries[..], &index, b"PK\x05\x06", &[0; 4], &count, &count, &size, &offset, &[0; 2]].concat()
}
