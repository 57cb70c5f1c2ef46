//! Do-not-disturb, which each desktop keeps in its own place.

use std::env;
use std::time::Duration;

use tokio::process::Command;
use zbus::Connection;

use super::bus::{NAME, PATH};
use crate::os::dbus::{PROPERTIES, ask_flag};
use crate::os::{child, host};
use crate::paths;
use crate::util::files;

/// COSMIC keeps each setting in a file of its own.
const COSMIC: &str = "cosmic/com.system76.CosmicNotifications/v1/do_not_disturb";
const MAKO: &str = "fr.emersion.Mako";
const SWAYNC: &str = "org.erikreider.swaync.cc";
const XFCONF: &str = "org.xfce.Xfconf";

/// `None` where the daemon does not tell.
pub async fn is_on(bus: &Connection, daemon: &str) -> Option<bool> {
    let is = |name| daemon.contains(name);
    if is("dunst") {
        ask_flag(bus, [NAME, PATH, PROPERTIES, "Get"], &("org.dunstproject.cmd0", "paused")).await
    } else if is("xfce") {
        let property = ("xfce4-notifyd", "/do-not-disturb");
        ask_flag(bus, [XFCONF, "/org/xfce/Xfconf", XFCONF, "GetProperty"], &property).await
    } else if is("swaynotificationcenter") {
        ask_flag(bus, [SWAYNC, "/org/erikreider/swaync/cc", SWAYNC, "GetDnd"], &()).await
    } else if is("mako") {
        let path = "/fr/emersion/Mako";
        let reply = bus.call_method(Some(NAME), path, Some(MAKO), "ListModes", &()).await.ok()?;
        Some(reply.body().deserialize::<Vec<String>>().ok()?.iter().any(|it| is_quiet_mode(it)))
    } else if is("gnome-shell") {
        is_switched_off("org.gnome.desktop.notifications", "show-banners").await
    } else if is("cinnamon") {
        is_switched_off("org.cinnamon.desktop.notifications", "display-notifications").await
    } else if is("cosmic") {
        let folder = paths::folder_in("XDG_CONFIG_HOME");
        let folder = folder.or_else(|| Some(env::home_dir()?.join(".config")))?;
        Some(files::read_at_most(&folder.join(COSMIC), 64).ok()?.trim_ascii() == b"true")
    } else {
        // KDE Plasma's property, which others have taken up.
        ask_flag(bus, [NAME, PATH, PROPERTIES, "Get"], &(NAME, "Inhibited")).await
    }
}

/// mako has only modes that the person names. These are the usual names for this one.
fn is_quiet_mode(mode: &str) -> bool {
    let letters = mode.to_lowercase().replace(['-', '_', ' '], "");
    ["donotdisturb", "dnd", "silent"].contains(&letters.as_str())
}

async fn is_switched_off(schema: &str, key: &str) -> Option<bool> {
    let mut command = Command::new("gsettings");
    host::restore_runtime_folder(command.args(["get", schema, key]));
    let finished = child::run(&mut command, b"", Duration::from_secs(1)).await.ok()?;
    Some(finished.stdout.trim_ascii() == b"false")
}
