//! Going back to an agent on another host: to the local tab of its login, then to its pane there.

use super::state::Server;
use crate::focus::login::Login;
use crate::focus::{self, FocusError, Jump, Reached, editor};
use crate::model::Location;
use crate::os::blocking;
use crate::sessions::Destination;

impl Server {
    /// An error is a sentence that says where the agent is.
    pub(super) async fn go_to_host(
        &self,
        to: &Destination,
        token: Option<String>,
    ) -> Result<Jump, String> {
        let link = {
            let open = self.links.open.lock();
            let by_name = || open.values().find(|it| Some(&it.host) == to.row.origin.host.as_ref());
            to.link.as_ref().map_or_else(by_name, |id| open.get(id)).cloned()
        };
        let Some(link) = link else {
            return Err(match to.row.is_out_of_reach {
                true => "It runs on another host, which is out of reach.".into(),
                false => "It runs on another host.".into(),
            });
        };
        let elsewhere = |why: &str| match &to.resume_command {
            Some(command) => {
                format!("It runs on another host, and {why}. To open it, run there: {command}")
            }
            None => format!("It runs on another host, and {why}."),
        };
        let logins = link.go(to.id_on_host, None).await.map_err(|why| elsewhere(&why))?;
        let mut why = "no tab here holds its connection".to_owned();
        for login in &logins {
            match go_to_tab(login, &link.command, token.clone()).await {
                Some(Ok(jump)) => {
                    let selected = link.go(to.id_on_host, Some(login.id)).await;
                    return Ok(match selected {
                        Err(why) if jump.obstacle.is_none() => Jump {
                            reached: Reached::Window,
                            obstacle: Some(FocusError::Failed(why)),
                        },
                        _ => jump,
                    });
                }
                Some(Err(error)) => why = error.to_string(),
                None => {}
            }
        }
        // The person will look for the tab, and should find the pane in it.
        if let Some(first) = logins.first() {
            let _ = link.go(to.id_on_host, Some(first.id)).await;
        }
        Err(elsewhere(&why))
    }
}

/// `None` if no tab here holds that login.
async fn go_to_tab(
    login: &Login,
    command: &[String],
    token: Option<String>,
) -> Option<Result<Jump, FocusError>> {
    if let Some((host_name, ancestors)) = &login.in_editor
        && let Some(jump) = editor::go_to_remote(command.last()?, host_name, ancestors).await
    {
        return Some(jump);
    }
    let (login, command) = (login.clone(), command.to_vec());
    let at = blocking::run(move || login.carrier(&command).map(Location::of)).await??;
    Some(focus::go_to(&at, token).await)
}
