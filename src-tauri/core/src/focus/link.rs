//! Links into other applications.

use super::call::run;
use super::outcome::Result;

/// Hands `url` to the application that has registered its scheme.
pub async fn open(url: &str) -> Result<()> {
    match std::env::consts::OS {
        "macos" => run("/usr/bin/open", &[url]).await,
        "windows" => run("rundll32", &["url.dll,FileProtocolHandler", url]).await,
        _ => run("xdg-open", &[url]).await,
    }
    .map(drop)
}

/// Whether `value` can be nothing but an id in a link. An application's other links can run commands.
pub fn is_id(value: &str) -> bool {
    !value.is_empty() && value.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
}
