//! What the person sees for themselves, with the agent's own window in front.

use serde_json::Value;

use super::agent::{agent, desktop, front, open_xterm, request_approval, xdotool};
use crate::harness::events::{event, stops};
use crate::harness::{Desktop, run, wait_until, wait_until_equal};

fn send(desktop: &Desktop, name: &str, event: Value) {
    let file = desktop.write(format!("shop/{name}.event"), event.to_string());
    wait_until("the agent to take it", || !file.exists());
}

fn press_a_key(desktop: &Desktop) {
    run(xdotool(desktop).args(["key", "shift"])).ok();
}

#[test]
fn a_short_turn_in_another_window_is_told_and_goes_when_the_person_looks() {
    let desktop = desktop();
    desktop.write_config("attention: {short_turn: 1h}");
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    let [_agent, other] = ["agent", "other"].map(|name| open_xterm(&desktop, name, &agent(name)));
    press_a_key(&desktop);
    send(&desktop, "agent", event("s", "UserPromptSubmit"));
    send(&desktop, "agent", stops("s", "Built."));
    desktop.wait_for_banner("Built.");
    press_a_key(&desktop);
    assert_eq!(desktop.states(), ["done"]);

    drop(other);
    wait_until_equal(|| front(&desktop), "agent");
    wait_until("the turn to count as seen", || {
        press_a_key(&desktop);
        desktop.states() == ["idle"]
    });
    wait_until_equal(|| desktop.displayed(), 0);
}

#[test]
fn a_request_gets_its_banner_when_the_person_leaves_it_for_another_window() {
    let desktop = desktop();
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    let _agent = open_xterm(&desktop, "agent", &agent("agent"));
    press_a_key(&desktop);
    let message = request_approval(&desktop, "agent", "make deploy");
    wait_until("its outcome", || desktop.log().contains("focused"));
    assert_eq!(desktop.banners().len(), 0);

    let _other = open_xterm(&desktop, "other", &["cat"]);
    desktop.wait_for_banner(&message);
}

#[test]
#[ignore = "slow"]
fn slow_a_request_gets_its_banner_when_the_person_walks_off() {
    let desktop = desktop();
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    let _agent = open_xterm(&desktop, "agent", &agent("agent"));
    press_a_key(&desktop);
    let message = request_approval(&desktop, "agent", "make deploy");
    std::thread::sleep(std::time::Duration::from_secs(15));
    assert_eq!(desktop.banners().len(), 0);
    desktop.wait_for_banner(&message);
}
