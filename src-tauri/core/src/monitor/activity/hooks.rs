//! What an event does to a session.

use jiff::{SignedDuration, Timestamp};

use super::history::{SAME_EVENT, is_within};
use super::{Activity, Attachment, Ending, Item, Request, Turn, TurnEnd};
use crate::agents;
use crate::model::{Caller, Details, Dialog, EventKind, Mode, Reason, Subject};

/// A notice of a request can come this long after the request's answer.
const TRAILING_ECHO: SignedDuration = SignedDuration::from_secs(10);
const SUBAGENTS_LIMIT: usize = 256;
/// A hook's shell, and a wrapper script, may stand between it and its agent.
const GENERATIONS_TO_AGENT: usize = 3;

impl Activity {
    /// Takes in who sent the latest hook.
    pub fn meet(&mut self, mut caller: Caller, details: &Details) {
        let (known, ancestry) = (&self.caller, &mut caller.location.ancestry);
        let is_over = self.turn.is_over();
        let is_other = caller.process.zip(known.process).is_some_and(|(new, old)| new != old);
        if details.subagent.is_some() && is_other && !is_over {
            self.setting.leads_team = true;
            return;
        }
        if caller.process.is_none() && caller.origin.host.is_none() && details.mode != Mode::Script
        {
            // A hook cannot tell a young script that is its agent from one that only wraps it. But
            // a wrapper is started anew for each hook.
            let nearest = &ancestry.processes[..ancestry.processes.len().saturating_sub(1)];
            let earlier = known.location.ancestry.processes.iter().take(GENERATIONS_TO_AGENT);
            let is_second =
                self.history.hooks.front().is_some_and(|(id, _)| Some(*id) != details.at);
            let shared = earlier.copied().find(|it| is_second && !is_over && nearest.contains(it));
            caller.process = known.process.filter(|it| !is_over || nearest.contains(it)).or(shared);
            ancestry.agent = ancestry.agent.or(caller.process);
        }
        // The project is the folder in which the session began.
        if caller.origin.project != known.origin.project && !is_over {
            caller.origin = known.origin.clone();
        }
        self.caller = caller;
    }

    pub(super) fn hook(
        &mut self,
        event: EventKind,
        details: Details,
        at: Timestamp,
        now: Timestamp,
    ) {
        let ended = if let EventKind::ToolEnded { call } = &event { call.as_ref() } else { None };
        if details.at.is_some_and(|id| !self.history.add_hook(id, ended))
            || details.turn.as_ref().is_some_and(|id| !self.history.add_turn(id))
        {
            return;
        }
        let is_late = at < self.history.boundary;
        match event {
            // A one-shot agent's last word must be told, even if its exit overtook it.
            EventKind::Stopped { .. } if is_late && self.turn.is_over() => {
                self.apply(event, &details, at, now);
                return self.finish(Turn::Exited, at, now);
            }
            _ if is_late && self.turn.is_over() => return,
            EventKind::ToolEnded { .. } | EventKind::SubagentStarted | EventKind::SubagentEnded => {
            }
            _ if is_late && details.subagent.is_none() => return,
            _ => {}
        }
        self.history.heard = now;
        self.learn(&details, event == EventKind::Prompted);
        if !matches!(event, EventKind::Echoed { .. }) {
            self.note_progress(now);
        }
        self.apply(event, &details, at, now);
        if self.setting.mode == Mode::OneTurn && self.turn != Turn::Working {
            self.finish(Turn::Exited, at, now);
        }
    }

    /// Also takes the events that are read from the agent's log.
    pub(super) fn apply(
        &mut self,
        event: EventKind,
        details: &Details,
        at: Timestamp,
        now: Timestamp,
    ) {
        let subagent = &details.subagent;
        // An event ends no request that began after it. One that is dated ahead of now was stored
        // before the clock was set back.
        let is_older = |request: &Request| request.item.since <= at || request.item.since > now;
        let is_main_agents = |request: &Request| is_older(request) && request.subagent.is_none();
        let is_dialog_open = self.is_dialog_open();
        let item =
            |reason: Reason, subject| Item { number: 0, state: reason.into(), subject, since: at };
        match event {
            EventKind::Asked { call: Some(call), .. }
                if self.history.calls_ended_after(at).any(|ended| *ended == call) =>
            {
                // The call's end arrived first, so this request is answered, and so is its notice.
                self.close(|request| request.is_inferred, now);
                self.history.answered = Some(now);
            }
            EventKind::Asked { reason, subject, call } => {
                let (item, subagent) = (item(reason, subject), subagent.clone());
                self.ask(Request { item, call, subagent, ..Request::default() }, now);
            }
            EventKind::Stopped { reason, subject, turn, background_tasks } => {
                self.history.boundary = self.history.boundary.max(at);
                self.calls.clear();
                if background_tasks == 0 && !is_dialog_open {
                    self.close(is_main_agents, now);
                }
                let end = TurnEnd { item: item(reason, subject), turn, is_echo: false, due: now };
                let subagents = details.running_subagents;
                let shells = background_tasks.saturating_sub(subagents);
                self.stop(Ending { end, shells, subagents }, details.is_repeat, now);
            }
            EventKind::Echoed { reason, subject } => self.echo(item(reason, subject), now),
            EventKind::Prompted if !self.goes_on_at(at) => {
                self.requests.retain(|request| !is_older(request));
                // A hook that vetoes a stop may send its reason as a prompt.
                let is_veto = matches!(&self.turn, Turn::Ending(it) if it.subagents == 0);
                self.history.prompted = self.history.prompted.filter(|_| is_veto).or(Some(at));
                match self.is_headless() {
                    true => self.history.woken = at,
                    false => self.history.attended = at,
                }
                self.subagents.clear();
                self.begin_turn(at);
            }
            EventKind::Woken | EventKind::Prompted | EventKind::Retrying { .. } => {
                self.history.woken = at;
                self.begin_turn(at);
            }
            EventKind::Interrupted => {
                // An open dialog may be a subagent's, which goes on.
                self.close(
                    |it| if is_dialog_open { is_main_agents(it) } else { is_older(it) },
                    now,
                );
                self.result.take_if(|end| end.item.since <= at);
                (self.history.prompted, self.history.attended) = (None, at);
                self.history.boundary = at;
                self.calls.clear();
                self.set_turn(Turn::Idle, at);
            }
            // It is no boundary, so that the report of the turn's end still counts if it is late.
            EventKind::Idle if !matches!(self.turn, Turn::Ending(_)) => {
                self.close(is_main_agents, now);
                self.set_turn(Turn::Idle, at);
            }
            EventKind::ToolEnded { call } => {
                let is_answered = |request: &Request| match (&request.call, &call) {
                    (Some(asked), Some(ended)) => asked == ended,
                    (Some(_), None) => request.subagent == *subagent,
                    (None, _) => request.subagent == *subagent && !is_dialog_open,
                };
                self.close(|request| is_older(request) && is_answered(request), now);
                if subagent.is_none() && at >= self.history.boundary {
                    self.result = None;
                    self.set_turn(Turn::Working, at);
                } else if self.setting.leads_team {
                    // No hook tells that a teammate has begun a further task.
                    self.apply(EventKind::SubagentStarted, details, at, now);
                }
            }
            EventKind::SubagentStarted if self.subagents.len() < SUBAGENTS_LIMIT => {
                self.subagents.extend(subagent.clone());
            }
            EventKind::SubagentEnded => {
                self.close(|request| subagent.is_some() && request.subagent == *subagent, now);
                self.subagents.retain(|own| Some(own) != subagent.as_ref());
                // A lead is woken by its teammate's end, and no hook tells of that.
                if self.setting.leads_team && matches!(self.turn, Turn::Ending(_)) {
                    self.turn = Turn::Working;
                }
            }
            EventKind::SessionEnded => {
                let agent = agents::find(&self.setting.sources.agent);
                let fails_silently = agent.is_some_and(|agent| agent.state.fails_silently);
                if self.is_headless() && fails_silently && self.turn == Turn::Working {
                    self.fail("Failed before the end of its turn", now);
                }
                self.finish(Turn::Exited, at, now);
            }
            EventKind::Retracted => self.finish(Turn::Retracted, at, now),
            EventKind::SubagentStarted | EventKind::Idle | EventKind::Other => {}
        }
    }

    fn learn(&mut self, details: &Details, is_prompt: bool) {
        if self.turn.is_over() {
            (self.turn, self.setting.terminal) = (Turn::Idle, Attachment::SameAsHook);
        }
        let is_subagents = details.subagent.is_some() && self.has_sources();
        let setting = &mut self.setting;
        if is_prompt || setting.mode != Mode::OneTurn {
            setting.mode = details.mode;
        }
        setting.reports_answers = details.reports_answers;
        setting.name = details.name.clone().or(setting.name.take());
        setting.resume_command = details.resume_command.clone().or(setting.resume_command.take());
        // A subagent's event may name the subagent's own log.
        if is_subagents {
            return;
        }
        let (known, mut sources) = (&mut setting.sources, details.sources.clone());
        if sources.log.is_none() || sources.log == known.log && !is_prompt {
            (sources.log, sources.log_offset) = (known.log.take(), known.log_offset);
        }
        match (&known.shared_in, &sources.shared_in) {
            (None, Some(_)) => setting.terminal = Attachment::Detached,
            (Some(_), None) => setting.terminal = Attachment::SameAsHook,
            _ => {}
        }
        setting.sources = sources;
    }

    /// A notice that the agent waits. It is news only if no other event has said why.
    fn echo(&mut self, item: Item, now: Timestamp) {
        let at = item.since;
        if item.state.blocks() {
            self.doubt_file(|said| said.dialog == Some(Dialog::Closed), at);
            let is_trailing = is_within(TRAILING_ECHO, self.history.answered, now)
                || self.history.calls_ended_after(at).next().is_some();
            let is_known = self.requests.iter().any(|request| !request.is_inferred)
                || self.result.as_ref().is_some_and(|end| end.item.state.blocks());
            if !is_known && !is_trailing {
                self.ask(Request { item, is_inferred: true, ..Request::default() }, now);
            }
        } else if let Turn::Ending(ending) = &self.turn {
            if ending.subagents == 0 {
                self.doubt_file(|said| said.is_busy == Some(true), at);
            }
        } else if let Some(end) = self.result.as_mut().filter(|end| !end.is_echo) {
            // With no app to keep time, this notice is what ends the wait for background shells.
            if end.due <= now + SAME_EVENT {
                end.due = end.due.min(now);
            }
        } else if !self.is_blocked() && self.said.values().all(|said| said.is_busy.is_none()) {
            let end = TurnEnd { item, turn: None, is_echo: true, due: now };
            self.stop(Ending { end, shells: 0, subagents: 0 }, false, now);
        }
    }

    /// Ends the turn with a failure that the agent did not report.
    pub(super) fn fail(&mut self, why: &str, now: Timestamp) {
        let (number, subject) = (self.next_number(now), Subject::Text(why.into()));
        let item = Item { number, state: Reason::Failed.into(), subject, since: now };
        self.result = Some(TurnEnd { item, turn: None, is_echo: false, due: now });
        self.set_turn(Turn::Idle, now);
    }
}
