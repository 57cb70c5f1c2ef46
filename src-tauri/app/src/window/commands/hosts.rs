//! The links to other hosts.

use deskpoke_core::config::Remote;
use deskpoke_core::remote::{LinkStatus, install};

use super::{Answer, ServerState, on_server};

#[tauri::command(async)]
pub fn hosts(server: ServerState) -> Vec<LinkStatus> {
    server.links()
}

/// Returns what `setup` said on the host. An empty `command` is `ssh NAME`.
#[tauri::command]
pub async fn add_host(server: ServerState<'_>, name: String, command: String) -> Answer<String> {
    let remote = Remote::new(name, Some(command).filter(|it| !it.is_empty()), None)?;
    let add = on_server(&server, async move |server| {
        let plan = install::plan(&server.config, &remote).await?;
        install::add(&server.config, &plan).await.inspect(|_| server.config_changed())
    });
    add.await?
}

#[tauri::command]
pub async fn remove_host(server: ServerState<'_>, name: String) -> Answer<String> {
    let remove = on_server(&server, async move |server| {
        let remote = install::forget(&server.config, &name)?;
        server.config_changed();
        Ok(install::uninstall(&remote).await)
    });
    remove.await?
}
