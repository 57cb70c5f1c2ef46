//! `deskpoke monitor`: follows this machine's agents for a desktop elsewhere.

use deskpoke_core::remote::{self, host};
use deskpoke_core::util::files;

use crate::arguments::MonitorRole;
use crate::context::Context;
use crate::output::Output;
use crate::stdio;

pub async fn run(context: Context, role: Option<MonitorRole>) -> Output {
    let Context { monitor, runner, app, .. } = context;
    let failed =
        |error| format!("The monitor's folder cannot be changed: {}.", files::cause(&error));
    match role {
        None if !app.is_chosen() && monitor.folder().is_none() => {
            return Err("No desktop is linked to this machine. Run `deskpoke remote add` on the \
                        desktop, or set DESKPOKE_SOCKET here."
                .into());
        }
        None => {
            monitor.stop().await?;
            host::run(&monitor.address, runner, true).await?
        }
        Some(MonitorRole::Background) => host::run(&monitor.address, runner, false).await?,
        Some(MonitorRole::Relay) => {
            let (input, output, _restore) = stdio::open();
            remote::relay(&monitor, input, output).await?
        }
        Some(MonitorRole::Install) => {
            monitor.stop().await?;
            monitor.address.make_folder().map_err(failed)?;
        }
        Some(MonitorRole::Uninstall) => {
            monitor.stop().await?;
            monitor.folder().map_or(Ok(()), std::fs::remove_dir_all).map_err(failed)?
        }
    }
    Ok(String::new())
}
