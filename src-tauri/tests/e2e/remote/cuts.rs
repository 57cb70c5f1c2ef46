//! A link that is cut at seeded moments, while requests are made and answered.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use rustix::process::Signal;

use super::FarHost;
use crate::harness::events::{asks, ran};
use crate::harness::{Desktop, wait_until, wait_until_equal};

#[test]
fn ten_cuts_leave_no_request_untold_and_no_answered_one_listed() {
    cut(10);
}

#[test]
#[ignore = "slow: takes a minute"]
fn slow_two_hundred_cuts_leave_no_request_untold_and_no_answered_one_listed() {
    cut(200);
}

fn cut(count: usize) {
    let (host, desktop, mut random) =
        (FarHost::new(), Desktop::new(), fastrand::Rng::with_seed(24));
    let _app = desktop.start_app();
    host.add_to(&desktop, &[]).ok();
    let (mut open, mut asked) = (BTreeSet::new(), Vec::new());
    // Each has a session of its own, so that no limit on one session's banners holds it back.
    let name = |number: usize| format!("job-{number:03}");

    for number in 0..count {
        let answered = Vec::from_iter(open.extract_if(.., |_| random.bool()));
        let events = answered.into_iter().map(|old| ran(&name(old), &name(old)));
        let mut events = Vec::from_iter(events.chain([asks(&name(number), &name(number))]));
        random.shuffle(&mut events);
        let (delay, kills_monitor) =
            (Duration::from_micros(random.u64(..40_000)), random.u8(..5) == 0);
        thread::scope(|scope| {
            scope.spawn(|| events.iter().for_each(|event| host.tell(event)));
            thread::sleep(delay);
            host.cut();
            host.monitors("background")
                .first()
                .filter(|_| kills_monitor)
                .inspect(|_| host.signal("background", Signal::KILL));
        });
        open.insert(number);
        asked.push(name(number));
        wait_until("the link to end", || host.monitors("relay").is_empty());
        host.reconnect(&desktop);

        let listed = || BTreeSet::from_iter(desktop.waiting("message"));
        wait_until_equal(
            listed,
            BTreeSet::from_iter(open.iter().map(|it| format!("Run: {}", name(*it)))),
        );
        desktop.wait_for_banner(&name(number));
    }

    let bodies = desktop.bodies();
    for name in asked {
        assert_eq!(bodies.iter().filter(|body| body.contains(&name)).count(), 1, "{name}");
    }
}
