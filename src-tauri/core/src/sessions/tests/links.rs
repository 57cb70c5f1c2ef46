//! A host's sessions, and their copies on the desktop.

use super::*;
use crate::model::Limit;
use crate::monitor::activity::{Item, Snapshot, Turn};

const BOX: (&str, &str) = ("box", "box");

/// Its clock is wrong by so many hours.
fn host(hours: i64) -> Day {
    let mut host = Day::with_sources("attention: {stall_after: ''}");
    host.now += SignedDuration::from_hours(hours);
    (host.store, host.sessions) = Store::load(host.folder.path(), Role::Monitor, host.now);
    host
}

fn agent() -> Caller {
    Caller { key: "Hook@/0000000000000007".into(), ..hooks(7) }
}

fn snapshot(host: &Day) -> Snapshot {
    serde_json::from_value(serde_json::json!(host.sessions.snapshot(&agent().key))).unwrap()
}

fn sync(host: &Day, desktop: &mut Day) -> Vec<String> {
    desktop.run(|it, context| _ = it.copy(BOX, (snapshot(host), host.now), context))
}

fn cut(desktop: &mut Day) -> Vec<String> {
    desktop.run(|it, context| it.set_reachable("box", None, false, context))
}

#[test]
fn a_request_is_told_once_with_its_true_age_whatever_the_hosts_clock_says() {
    for hours in [-30, 0, 30] {
        let (mut host, mut desktop) = (host(hours), Day::new(""));
        host.hook(&agent(), asked("make"));
        assert_eq!(sync(&host, &mut Day::new("")), NOTHING, "another hook may yet allow it");
        host.pass(90);
        assert_eq!(sync(&host, &mut desktop), ["Run: make"]);
        let since = desktop.now - SignedDuration::from_secs(90);

        // The host's clock jumps, and the app restarts.
        host.now += SignedDuration::from_hours(5);
        assert_eq!([desktop.restart(), sync(&host, &mut desktop)].concat(), NOTHING);
        assert_eq!((desktop.rows()[0].since, desktop.rows()[0].is_out_of_reach), (since, false));

        host.hook(&agent(), ended("make"));
        assert_eq!(sync(&host, &mut desktop), ["withdraw"]);
        assert_eq!(desktop.states(), [State::Working]);
    }
}

#[test]
fn out_of_reach_a_request_has_no_reminder_and_no_age_limit_and_a_dismissal_lasts() {
    let (mut host, mut desktop) = (host(0), Day::new(""));
    host.hook(&agent(), asked("make"));
    host.pass(1);
    sync(&host, &mut desktop);
    cut(&mut desktop);

    assert_eq!(desktop.pass(3 * 86400), NOTHING);
    assert_eq!((desktop.reasons(), desktop.rows()[0].is_out_of_reach), (vec![Approval], true));
    desktop.clear();
    assert_eq!(sync(&host, &mut desktop), NOTHING);
    assert!(desktop.rows()[0].dismissed);
}

#[test]
fn the_end_of_a_turn_is_believed_when_its_link_ends_and_is_not_told_again() {
    let (mut host, mut desktop) = (host(0), Day::new(""));
    host.hook(&agent(), stopped(Done, 0));
    assert_eq!([sync(&host, &mut desktop), desktop.pass(1)].concat(), NOTHING);

    assert_eq!(cut(&mut desktop), ["Over"]);

    assert_eq!(sync(&host, &mut desktop), NOTHING);
    host.pass(1);
    assert_eq!((sync(&host, &mut desktop), desktop.states()), (vec![], vec![State::Done]));
}

#[test]
fn a_failure_that_was_dismissed_stays_so_while_its_host_still_has_it() {
    let (mut host, mut desktop) = (host(0), Day::new(""));
    host.hook(&agent(), stopped(Failed, 0));
    host.hook(&agent(), EventKind::SessionEnded);
    assert_eq!(sync(&host, &mut desktop), ["Over"]);
    desktop.clear();
    desktop.pass(3600);
    assert_eq!((sync(&host, &mut desktop), desktop.states()), (vec![], vec![]));

    assert!(host.sessions.has_open());
    host.run(Sessions::acknowledge);
    assert!(!host.sessions.has_open());
    let mut another = Day::new("");
    assert_eq!((sync(&host, &mut another), another.states()), (vec![], vec![]));
}

#[test]
fn a_limit_resets_by_the_desktops_clock_and_once() {
    let (mut host, mut desktop) = (host(30), Day::new(""));
    let resets = Some(desktop.now + SignedDuration::from_hours(1));
    host.hook(&agent(), EventKind::limited(Limit { resets, goes_on: false }));
    host.pass(1);
    assert_eq!((sync(&host, &mut desktop).len(), desktop.states()), (1, vec![State::Limited]));

    assert_eq!(desktop.pass(3600), ["Its usage limit has reset, so it can go on"]);

    assert_eq!((sync(&host, &mut desktop), desktop.states()), (vec![], vec![State::Input]));
}

#[test]
fn a_host_cannot_change_another_links_session_or_loop_the_app_with_its_numbers() {
    let (mut host, mut desktop) = (host(0), Day::new(""));
    host.hook(&agent(), asked("make"));
    host.pass(1);
    sync(&host, &mut desktop);
    let mut forged = snapshot(&host);
    let item = forged.requests[0].clone();
    let twin = Item { since: Timestamp::MIN, ..item.clone() };
    forged
        .requests
        .extend([twin, Item { number: u64::MAX, since: Timestamp::MAX, ..item.clone() }]);
    forged.turn = Turn::Stalled(Item { since: Timestamp::MAX, state: State::Stalled, ..item });

    desktop.run(|it, context| {
        assert_eq!(it.copy(("socket 1", "box"), (forged.clone(), host.now), context), None)
    });
    assert_eq!(desktop.run(|it, context| _ = it.copy(BOX, (forged, host.now), context)), NOTHING);

    assert_eq!(desktop.requests(), ["Run: make"]);
}
