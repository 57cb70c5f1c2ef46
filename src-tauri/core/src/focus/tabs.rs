//! Looks at the terminals of many agents at once, with one query for each terminal program.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::time::timeout;

use super::call::blocking;
use super::desktop::{self, Window};
use super::query::is_focused;
use super::target::FocusTarget;
use super::terminal::{Host, PaneView};
use crate::model::{Location, Process};
use crate::os::abilities::abilities;
use crate::os::process::Table;

const TIMEOUT: Duration = Duration::from_millis(700);
/// A terminal or desktop that is costly to ask is asked once in each period of this length. That
/// is every other poll, so an answered request still goes within a second.
const PERIOD: Duration = Duration::from_millis(700);
/// With this many tabs, a poll leaves no room within 1% of a core for starting tmux's client.
const MANY_TABS: usize = 20;

/// An agent's tab or pane. Finding it walks the agent's ancestors, so it is kept.
pub struct Tab {
    pub location: Location,
    target: FocusTarget,
    host: Option<Host>,
    /// The last title, and the number of the period for which it holds.
    kept: Mutex<Option<(u128, Option<String>)>>,
}

/// What the queries of one poll have said of a tab.
struct Reading<'a> {
    tab: &'a Tab,
    title: Option<String>,
    /// Whether it is to hold for the rest of the period.
    is_kept: bool,
}

impl Tab {
    pub async fn find(at: &Location) -> Option<Self> {
        let find = async {
            let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await.ok()?;
            let host = Host::nearest(&target).await.ok()?.filter(|host| host.is_direct);
            Some(Self { location: at.clone(), target, host, kept: Mutex::default() })
        };
        timeout(TIMEOUT, find).await.ok()?
    }

    fn is_in_multiplexer(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.terminal.info().attach.is_some())
    }
}

/// The pane of each tab, where its terminal lists it.
async fn panes(tabs: &[&Tab]) -> Vec<Option<PaneView>> {
    let mut terminals = HashMap::<Process, (Vec<usize>, Vec<&Host>)>::new();
    for (index, tab) in tabs.iter().enumerate() {
        if let Some(host) = &tab.host {
            terminals.entry(host.process).or_default().extend([(index, host)]);
        }
    }
    let listings = join_all(terminals.into_values().map(async |(indexes, hosts)| {
        let listing = timeout(TIMEOUT, hosts[0].terminal.panes(&hosts)).await.ok()?.ok()?;
        Some(indexes.into_iter().zip(listing))
    }));
    let mut found: HashMap<_, _> = listings.await.into_iter().flatten().flatten().collect();
    (0..tabs.len()).map(|index| found.remove(&index)?).collect()
}

/// The title of each tab, where it can be read. It may be as old as [`PERIOD`].
pub async fn titles(tabs: &[&Tab]) -> Vec<Option<String>> {
    if !abilities().reads_titles {
        return vec![None; tabs.len()];
    }
    // All tabs count from one start, so that their titles run out together.
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let period = START.elapsed().as_millis() / PERIOD.as_millis();
    let kept = tabs.iter().map(|tab| tab.kept.lock().clone().filter(|kept| kept.0 == period));
    let kept = Vec::from_iter(kept);
    let due = Vec::from_iter(tabs.iter().zip(&kept).filter(|it| it.1.is_none()).map(|it| *it.0));

    let mut readings = Vec::from_iter(due.iter().zip(panes(&due).await).map(|(tab, pane)| {
        let is_cheap = tab.host.as_ref().is_none_or(|host| host.terminal.is_cheap_to_poll());
        Reading {
            tab,
            is_kept: tabs.len() >= MANY_TABS || pane.is_some() && !is_cheap,
            title: pane.and_then(|it| it.title),
        }
    }));
    let rest = readings.iter_mut().filter(|it| it.title.is_none() && !it.tab.is_in_multiplexer());
    let rest = Vec::from_iter(rest);
    if !rest.is_empty() {
        #[cfg(windows)]
        let rest = read_consoles(rest).await;
        read_windows(rest).await;
    }
    let mut fresh = readings.into_iter().map(|Reading { tab, title, is_kept }| {
        *tab.kept.lock() = is_kept.then(|| (period, title.clone()));
        title
    });
    kept.into_iter().map(|kept| kept.map_or_else(|| fresh.next()?, |(_, title)| title)).collect()
}

/// On Windows the console has the title, whichever terminal shows it. Returns those with none.
#[cfg(windows)]
async fn read_consoles<'a, 'b>(mut readings: Vec<&'a mut Reading<'b>>) -> Vec<&'a mut Reading<'b>> {
    let agents = Vec::from_iter(readings.iter().map(|it| it.tab.location.ancestry.agent));
    let title = |agent: Option<Process>| {
        Some(crate::os::console::Console::of(agent.filter(|it| it.is_alive())?.pid)?.title)
    };
    let read = blocking(move || Vec::from_iter(agents.into_iter().map(title)));
    let titles = timeout(TIMEOUT, read).await.ok().and_then(Result::ok).unwrap_or_default();
    readings.iter_mut().zip(titles).for_each(|(reading, title)| reading.title = title);
    readings.retain(|reading| reading.title.is_none());
    readings
}

/// For the tabs whose terminals give no title.
async fn read_windows(readings: Vec<&mut Reading<'_>>) -> Option<()> {
    let list = async {
        let desktop = desktop::polled().await?;
        Some((desktop.windows().await.ok()?, desktop.is_cheap_to_poll()))
    };
    let (windows, is_cheap) = timeout(TIMEOUT, list).await.ok()??;
    let mut shown = Vec::new();
    for reading in readings {
        let has_window = !desktop::owned(&windows, &reading.tab.target).is_empty();
        reading.is_kept |= !is_cheap || !has_window;
        if has_window {
            shown.push(reading);
        }
    }
    let targets = Vec::from_iter(shown.iter().map(|it| it.tab.target.clone()));
    let read = move || {
        Vec::from_iter(targets.iter().map(|it| window_title(it, &windows, &Table::shared())))
    };
    for (reading, title) in shown.into_iter().zip(blocking(read).await.ok()?) {
        reading.title = title;
    }
    Some(())
}

/// The title of a window that can show nothing but this tab. Blocks.
fn window_title(target: &FocusTarget, windows: &[Window], processes: &Table) -> Option<String> {
    let owned = desktop::owned(windows, target);
    let terminal = owned.first()?.pid;
    let own = match owned[..] {
        _ if !processes.has_only_tab(terminal, owned.len(), target.tty()) => return None,
        [only] => only,
        _ => {
            let id = target.hints.x11_window?.to_string();
            let variable = format!("WINDOWID={id}");
            // A tab that was moved to a window of its own still has the id of its first.
            let tabs = processes.children(terminal).into_iter();
            let is_unique = tabs.filter(|it| it.environment().contains(&variable)).count() == 1;
            *owned.iter().find(|window| is_unique && window.id == id)?
        }
    };
    Some(own.title.clone()).filter(|title| !title.is_empty())
}

/// Whether typed keys go to each tab. Only those that the listings leave in doubt are asked about.
pub async fn in_front(tabs: &[&Tab]) -> Vec<bool> {
    if tabs.is_empty() {
        return Vec::new();
    }
    let windows = timeout(TIMEOUT, async { desktop::current().await.windows().await });
    let windows = windows.await.ok().and_then(Result::ok).unwrap_or_default();
    let may_be = |tab: &Tab| {
        tab.is_in_multiplexer()
            || desktop::owned(&windows, &tab.target).iter().any(|it| it.is_active)
    };
    let candidates = Vec::from_iter(tabs.iter().copied().filter(|tab| may_be(tab)));
    let (mut panes, mut answers) = (panes(&candidates).await.into_iter(), Vec::new());
    for tab in tabs {
        let may_be = may_be(tab) && panes.next().flatten().is_none_or(|pane| pane.is_selected);
        answers.push(may_be && is_focused(&tab.location).await == Some(true));
    }
    answers
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_title_is_that_of_the_agents_own_tmux_pane() {
        use crate::focus::call::run;

        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("tmux").display().to_string();
        let mut server = tokio::process::Command::new("tmux");
        server.args(["-S", &socket, "-f", "/dev/null", "-D"]).stdin(std::process::Stdio::null());
        let _server = server.kill_on_drop(true).spawn().unwrap();
        let tmux = async |words: &[&str]| {
            run("tmux", &[&["-N", "-u", "-S", &socket], words].concat()).await
        };
        // Two words, so that no shell runs them and reads the real home folder.
        let new = ["new-session", "-d", "-P", "-F", "#{pane_pid}", "cat", "-u"];
        let started = async {
            loop {
                if let Ok(pid) = tmux(&new).await {
                    return Process::with_id(pid.trim().parse().unwrap()).unwrap();
                }
            }
        };
        let agent = timeout(Duration::from_secs(60), started).await.unwrap();
        tmux(&["select-pane", "-T", "✳ Working", ";", "split-window", "cat", "-u"]).await.unwrap();

        let read = async {
            loop {
                if let Some(tab) = Tab::find(&Location::of(agent)).await
                    && let Some(title) = titles(&[&tab]).await.remove(0)
                {
                    return title;
                }
                tokio::task::yield_now().await;
            }
        };
        assert_eq!(timeout(Duration::from_secs(60), read).await.unwrap(), "✳ Working");
    }
}
