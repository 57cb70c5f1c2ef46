//! The switch that System Settings has for each login entry, from macOS 13 on.

use std::path::Path;

use objc2::available;
use objc2_foundation::{NSString, NSURL};
use objc2_service_management::{SMAppService, SMAppServiceStatus};

/// Whether the person has switched off the launch agent in `file`, which then stays as it is.
pub fn is_switched_off(file: &Path) -> bool {
    let url = NSURL::fileURLWithPath(&NSString::from_str(&file.to_string_lossy()));
    // SAFETY: the class exists from that version on, and the call takes any URL.
    available!(macos = 13.0)
        && unsafe { SMAppService::statusForLegacyURL(&url) } == SMAppServiceStatus::RequiresApproval
}
