//! Hooks beside readings of the agent's own state.

use super::*;

pub const OPEN: &[Fact] = &[Fact::Dialog(Dialog::Open(Some(Approval)))];
pub const BUSY: &[Fact] = &[Fact::Dialog(Dialog::Closed), Fact::Busy(true)];
pub const IDLE: &[Fact] = &[Fact::Dialog(Dialog::Closed), Fact::Busy(false)];

pub fn at_work(yaml: &str) -> Day {
    let mut day = Day::with_sources(yaml);
    day.hook(&hooks(2), EventKind::Prompted);
    day.read(&hooks(2), BUSY);
    day.pass(20);
    day
}

#[test]
fn a_request_is_told_within_a_second_and_goes_with_its_dialog() {
    let mut day = at_work("");
    assert_eq!(day.hook(&hooks(2), asked("deploy")), NOTHING);
    day.read(&hooks(2), OPEN);
    assert_eq!(day.pass_millis(999), ["Run: deploy"]);
    assert_eq!(day.read(&hooks(2), BUSY), ["withdraw"]);
    assert_eq!(day.states(), [State::Working]);
}

#[test]
fn a_call_that_another_hook_or_a_reviewer_allows_is_never_told() {
    let mut day = at_work("");
    day.hook(&hooks(2), asked("deploy"));
    day.read(&hooks(2), OPEN);
    assert_eq!(day.pass_millis(300), NOTHING);
    day.read(&hooks(2), BUSY);
    assert_eq!((day.pass(300), day.reasons()), (vec![], vec![]));

    for (is_reviewed, banners) in [(true, 0), (false, 1)] {
        let mut day = Day::with_sources("");
        day.hook(&hooks(2), asked("deploy"));
        day.read(&hooks(2), &[Fact::AutoReview(is_reviewed)]);
        assert_eq!(day.pass(1).len(), banners);
    }
}

#[test]
fn a_logged_request_that_a_program_answers_at_once_is_never_told() {
    let mut day = Day::with_sources("");
    let told = Details { reports_answers: true, ..Details::default() };
    day.hook_with(&hooks(2), EventKind::Prompted, told);
    let mut log =
        |fact| [day.observe(&hooks(2), Source::Log, &[fact]), day.pass_millis(500)].concat();
    assert_eq!(log(Fact::Event(asked("ls"))), NOTHING);
    assert_eq!(log(Fact::CallEnded(RequestId("ls".into()))), NOTHING);
    assert_eq!(log(Fact::Event(asked("deploy"))), NOTHING);
    assert_eq!(day.pass_millis(499), ["Run: deploy"]);
}

#[test]
fn with_no_fresh_reading_the_hooks_are_believed_within_a_second() {
    for reading in [None, Some([])] {
        let mut day = at_work("");
        for (event, banner) in [(asked("deploy"), "Run: deploy"), (stopped(Done, 0), "Over")] {
            day.hook(&hooks(2), event);
            reading.as_ref().map(|nothing| day.read(&hooks(2), nothing));
            assert_eq!(day.pass_millis(999), [banner]);
        }
    }
}

#[test]
fn a_dialog_that_no_hook_reports_is_listed_once_and_the_persons_own_never() {
    let mut day = at_work("");
    day.read(&hooks(2), &[Fact::Dialog(Dialog::Open(None))]);
    assert_eq!(day.pass(10), NOTHING);
    day.read(&hooks(2), OPEN);
    assert_eq!(day.pass(2), ["Needs your approval"]);
    day.clear();
    day.read(&hooks(2), OPEN);
    assert_eq!((day.pass(10), day.reasons()), (vec![], vec![]));
}

#[test]
fn a_late_event_for_a_dialog_that_is_listed_gives_it_words_and_no_second_banner() {
    let mut day = at_work("");
    day.read(&hooks(2), OPEN);
    assert_eq!(day.pass(6).len(), 1);
    assert_eq!((day.hook(&hooks(2), asked("deploy")), day.pass(6)), (vec![], vec![]));
    assert_eq!(day.requests(), ["Run: deploy"]);
}

#[test]
fn a_source_that_was_not_read_keeps_what_it_said() {
    let mut day = at_work("");
    day.observe(&hooks(2), Source::StatusFile, &[]);
    day.observe(&hooks(2), Source::Title, OPEN);
    day.observe(&hooks(2), Source::Log, &[Fact::Busy(true)]);
    assert_eq!(day.pass(2), ["Needs your approval"]);
}

#[test]
fn a_status_file_that_has_not_changed_yields_to_the_agents_later_notice() {
    for (event, reason, banner) in
        [(asked("deploy"), Approval, "Run: deploy"), (stopped(Done, 0), Done, "Over")]
    {
        let mut day = at_work("");
        day.hook(&hooks(2), event);
        day.read(&hooks(2), BUSY);
        assert_eq!(day.pass(6), NOTHING);
        assert_eq!(day.hook(&hooks(2), echoed(reason)), [banner]);
        day.pass(2);
        day.read(&hooks(2), BUSY);
        assert_eq!(day.reasons(), [reason]);
    }
}

#[test]
fn a_request_that_nobody_was_asked_removes_nothing() {
    let mut day = at_work("");
    day.poke(&bridge(2), Some(Failed));
    day.hook(&hooks(2), asked("logs"));
    day.read(&hooks(2), BUSY);
    day.hook(&hooks(2), ended("logs"));
    assert_eq!(day.reasons(), [Failed]);
}

#[test]
fn time_asleep_is_no_time_without_progress() {
    let mut day = at_work("attention: {stall_after: 1m}");
    day.now += SignedDuration::from_hours(1);
    day.run(|sessions, context| sessions.skip_sleep(SignedDuration::from_hours(1), context));
    day.pass(37);
    assert_eq!(day.watch().stall_check, None);
    day.pass(2);
    assert!(day.watch().stall_check.is_some());
}

#[test]
fn a_session_ends_with_its_own_terminal_though_its_process_lives() {
    let mut day = Day::new("");
    day.hook(&hooks(2), asked("deploy"));
    assert_eq!(day.observe(&hooks(2), Source::Processes, &[Fact::TerminalLost]), ["withdraw"]);
    assert_eq!(day.states(), []);
}

#[test]
fn of_two_requests_the_one_whose_command_runs_is_answered() {
    let mut day = at_work("");
    day.hook_with(&hooks(2), asked("one"), of_subagent("a"));
    day.hook_with(&hooks(2), asked("two"), of_subagent("b"));
    day.read(&hooks(2), OPEN);
    day.pass(1);
    day.observe(
        &hooks(2),
        Source::Processes,
        &[Fact::Approved(day.watch().run_requests[0].number)],
    );
    assert_eq!(day.requests(), ["Run: two"]);
}

#[test]
fn a_stop_that_is_vetoed_is_not_told_and_the_real_end_is() {
    let mut day = at_work("");
    day.hook(&hooks(2), stopped(Done, 0));
    day.read(&hooks(2), BUSY);
    assert_eq!((day.pass(90), day.states()), (vec![], vec![State::Working]));
    day.hook_with(&hooks(2), stopped(Done, 0), Details { is_repeat: true, ..Details::default() });
    day.read(&hooks(2), IDLE);
    assert_eq!(day.pass_millis(999), ["Over"]);
}

#[test]
fn a_failure_or_a_plan_in_the_log_outranks_the_hooks_plain_end_in_either_order() {
    for reason in [Failed, Approval] {
        for is_log_first in [true, false] {
            let mut day = at_work("");
            let logged = [Fact::Event(stopped(reason, 0)), Fact::Busy(true)];
            is_log_first.then(|| day.read(&hooks(2), &logged));
            day.hook(&hooks(2), stopped(Done, 0));
            (!is_log_first).then(|| day.read(&hooks(2), &logged));
            day.read(&hooks(2), IDLE);
            assert_eq!((day.pass(1).len(), day.reasons()), (1, vec![reason]));
        }
    }
}

#[test]
fn silence_is_a_stall_once_and_only_with_no_command_running() {
    let mut day = at_work("attention: {stall_after: 1m}");
    let check = |day: &mut Day, has_command| {
        assert!(day.watch().stall_check.is_some());
        day.observe(&hooks(2), Source::Processes, &[Fact::RunsCommand(has_command)])
    };
    day.pass(40);
    assert_eq!(check(&mut day, true), NOTHING);
    day.pass(59);
    assert_eq!(check(&mut day, false), NOTHING, "the command may have only just ended");
    day.pass(1);
    assert_eq!(check(&mut day, false), ["No sign of progress for 1 min"]);
    assert_eq!(
        (day.pass(9999), day.states(), day.reasons()),
        (vec![], vec![State::Stalled], vec![])
    );
    assert_eq!(day.hook(&hooks(2), ended("list")), ["withdraw"]);

    let mut blind = Day::new("attention: {stall_after: 1m}");
    blind.hook(&hooks(2), EventKind::Prompted);
    assert_eq!(blind.sessions.deadline(), None);
}

#[test]
fn a_session_in_a_shared_service_ends_with_its_terminal_unless_it_asks() {
    for (event, states) in [(stopped(Done, 0), vec![]), (asked("deploy"), vec![State::Approval])] {
        let mut day = Day::with_sources("");
        day.sources.shared_in = Some("/srv/shop".into());
        day.hook(&hooks(2), event);
        assert!(day.watch().location.is_none());
        day.observe(&hooks(2), Source::Processes, &[Fact::TerminalFound(hooks(7).location.into())]);
        day.pass(1);
        assert_eq!(
            day.sessions.destination(None, &day.config).unwrap().location,
            Some(hooks(7).location)
        );
        day.observe(&hooks(2), Source::Processes, &[Fact::TerminalLost]);
        assert_eq!(day.states(), states);
    }
}
