//! Warp, through the URL that it gives each pane.

use async_trait::async_trait;

use super::interface::{Host, Pane, Terminal, TerminalInfo};
use crate::focus::desktop::WindowHint;
use crate::focus::link;
use crate::focus::outcome::{FocusError, Result};

const PREFIXES: [&str; 2] = ["warp://session/", "warppreview://session/"];

pub struct Warp;

#[derive(Debug, PartialEq)]
struct Url(String);

#[async_trait]
impl Terminal for Warp {
    fn info(&self) -> TerminalInfo {
        // On macOS, the program is named after its release channel.
        let programs: &[_] = match cfg!(target_os = "macos") {
            true => &["stable", "preview"],
            false => &["warp", "warp-preview", "warp-terminal"],
        };
        TerminalInfo { name: "Warp", programs, env_vars: &["WARP_FOCUS_URL"], attach: None }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        Ok(Box::new(host.var("WARP_FOCUS_URL").ok().and_then(Url::new).ok_or(FocusError::NoTabs)?))
    }
}

impl Url {
    fn new(value: &str) -> Option<Self> {
        let id = PREFIXES.iter().find_map(|prefix| value.strip_prefix(prefix))?;
        link::is_id(id).then(|| Self(value.to_owned()))
    }
}

#[async_trait]
impl Pane for Url {
    async fn select(&self, _client: Option<u32>) -> Result<()> {
        link::open(&self.0).await
    }

    fn window(&self) -> WindowHint {
        WindowHint::COMES_FORWARD
    }
}

#[test]
fn only_the_url_of_a_session_is_opened() {
    assert!(Url::new("warp://session/6f1c09ab").is_some());
    for odd in
        ["warp://launch/a", "warp://session/../launch/a", "warp://session/a?b", "file:///a", "-a"]
    {
        assert_eq!(Url::new(odd), None);
    }
}
