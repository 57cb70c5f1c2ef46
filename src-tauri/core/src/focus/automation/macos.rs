//! The real `osascript`, and the real permission.

use std::ptr;

use objc2_core_services::{
    AECreateDesc, AEDesc, AEDeterminePermissionToAutomateTarget, AEDisposeDesc,
    typeApplicationBundleID, typeNull, typeWildCard,
};
use tokio::process::Command;

use crate::focus::call::blocking;
use crate::focus::outcome::Result;

pub fn osascript() -> Command {
    Command::new("/usr/bin/osascript")
}

/// The error number that an event to `app` would give, or 0. It opens no dialog.
pub async fn permission(app: &'static str) -> Result<i32> {
    // SAFETY: the first call copies the id's bytes into `target`, and the last one frees them.
    // All three take a null descriptor, which is what a failure of the first leaves.
    blocking(move || unsafe {
        let mut target = AEDesc { descriptorType: typeNull, dataHandle: ptr::null_mut() };
        AECreateDesc(typeApplicationBundleID, app.as_ptr().cast(), app.len() as _, &mut target);
        let status =
            AEDeterminePermissionToAutomateTarget(&target, typeWildCard, typeWildCard, false);
        AEDisposeDesc(&mut target);
        status
    })
    .await
}
