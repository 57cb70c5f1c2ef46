//! Ghostty after 1.3.1 on Linux, through a D-Bus action.

use async_trait::async_trait;

use super::interface::{Host, Pane, Terminal, TerminalInfo};
use crate::focus::outcome::{FocusError, Result};

pub struct Ghostty;

#[async_trait]
impl Terminal for Ghostty {
    fn info(&self) -> TerminalInfo {
        let env_vars = &["GHOSTTY_SURFACE_ID"];
        TerminalInfo { name: "Ghostty", programs: &["ghostty"], env_vars, attach: None }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        let id = host.var("GHOSTTY_SURFACE_ID").ok().and_then(surface_id);
        let id = id.ok_or(FocusError::NoTabs)?;
        super::gtk_action::find(host, "com.mitchellh.ghostty", "present-surface", id.into()).await
    }
}

fn surface_id(value: &str) -> Option<u64> {
    u64::from_str_radix(value.strip_prefix("0x")?, 16).ok()
}

#[test]
fn a_surfaces_id_is_a_hexadecimal_number_of_64_bits() {
    assert_eq!(surface_id("0xf00000000000001a"), Some(0xf000_0000_0000_001a));
    assert_eq!(surface_id("0x1; quit"), None);
}
