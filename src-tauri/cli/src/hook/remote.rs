//! A hook on another host than the desktop. Its event goes to the monitor, which it starts.

use std::time::Duration;

use deskpoke_core::ipc::{Hello, IpcError, PROTOCOL, Request};
use deskpoke_core::model::{CallerInfo, HookEvent};
use deskpoke_core::sessions::store::inbox;
use serde::de::IgnoredAny;
use tokio::time::timeout;

use crate::context::Context;

/// Leaves time before the hook's deadline for the inbox.
const MONITOR_TIMEOUT: Duration = Duration::from_millis(1100);

/// Whether this machine's events are for a monitor. `DESKPOKE_SOCKET` may also name an app's own
/// socket, which the first hook finds out.
pub async fn has_monitor(context: &Context) -> bool {
    if context.monitor.folder().is_some() || !context.app.is_chosen() {
        return context.monitor.folder().is_some();
    }
    let hello =
        timeout(MONITOR_TIMEOUT, context.app.request::<Hello>(Request::Hello {}, None)).await;
    matches!(hello, Ok(Ok(Hello { remote: true, protocol: PROTOCOL, .. })))
}

/// False if no monitor has the event or will find it, as with no folder that can be written.
pub async fn tell_monitor(context: &Context, info: &CallerInfo, event: HookEvent) -> bool {
    let monitor = &context.monitor;
    let send = || {
        let request =
            Request::Hook { event: event.kind.clone(), details: event.details.clone().into() };
        monitor.client.request::<IgnoredAny>(request, Some(info))
    };
    // An event that comes twice counts once.
    let told = async {
        match send().await {
            Err(IpcError::Unreachable(_) | IpcError::Refused(_) | IpcError::Lost) => {
                monitor.start().await.is_ok() && send().await.is_ok()
            }
            answer => answer.is_ok(),
        }
    };
    timeout(MONITOR_TIMEOUT, told).await.unwrap_or(false)
        || monitor.folder().is_some_and(|folder| inbox::leave(&folder, event.clone()).is_ok())
}
