//! A session's requests: each is added once, and confirmed when the person is really asked.

use jiff::{SignedDuration, Timestamp};

use super::history::{SAME_EVENT, is_within};
use super::readings::{CONFIRM_TIMEOUT, LAG};
use super::{Activity, Item, Turn};
use crate::model::{Dialog, RequestId, Source, State, Subject};

pub const REQUESTS_LIMIT: usize = 1000;
/// Further requests are kept without their text.
pub const TEXTS_LIMIT: usize = 64;
/// A dialog opens for 0.3 s even when another hook allows the call.
pub const DIALOG_DEBOUNCE: SignedDuration = SignedDuration::from_millis(400);
/// Konsole shows a new title up to 2 s late.
const TITLE_LAG: SignedDuration = SignedDuration::from_millis(3500);
/// With no hook and no title, a call is taken to be asked about if it has not run by then.
const CALL_TIMEOUT: SignedDuration = SignedDuration::from_millis(1900);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub item: Item,
    pub call: Option<RequestId>,
    pub subagent: Option<String>,
    /// Known only from a notice or an open dialog. The event that names its call may follow.
    pub is_inferred: bool,
    /// Until then, another hook or a reviewer may answer it with nobody asked.
    pub is_confirmed: bool,
}

impl Request {
    fn is_same_call(&self, other: &Request) -> bool {
        (&self.subagent, &self.call) == (&other.subagent, &other.call)
            && (self.call.is_some() || self.item.subject == other.item.subject)
    }
}

impl Activity {
    pub(super) fn ask(&mut self, mut new: Request, now: Timestamp) {
        if self.is_headless() {
            return;
        }
        let is_dialog_open = self.is_dialog_open();
        let is_recent = |old: &Request| is_within(SAME_EVENT, Some(old.item.since), now);
        for old in &mut self.requests {
            let is_current = is_recent(old) || is_dialog_open && old.is_confirmed;
            if old.is_inferred
                && (is_current || !new.is_inferred && old.item.subject == new.item.subject)
            {
                // The same dialog, which keeps its banner and gains the better words.
                if !new.is_inferred || old.item.subject == Subject::Unknown {
                    let item = Item { number: old.item.number, since: old.item.since, ..new.item };
                    *old = Request { item, is_confirmed: old.is_confirmed, ..new };
                }
                return;
            }
            if is_current && old.is_same_call(&new) {
                return;
            }
        }
        // The agent asks again after a No that no hook reported, or is past a call that was allowed.
        let was_allowed =
            |old: &Request| !old.is_confirmed && !is_recent(old) && old.subagent == new.subagent;
        self.requests.retain(|old| !old.is_same_call(&new) && !was_allowed(old));
        if new.subagent.is_none() && !new.is_inferred {
            self.set_turn(Turn::Working, new.item.since);
        }
        if self.requests.len() >= TEXTS_LIMIT {
            new.item.subject = Subject::Unknown;
        }
        if self.requests.len() < REQUESTS_LIMIT {
            new.item.number = self.next_number(now);
            self.requests.push(new);
        }
    }

    /// Removes requests that have had their answer.
    pub(super) fn close(&mut self, is_answered: impl Fn(&Request) -> bool, now: Timestamp) {
        for _ in self.requests.extract_if(.., |request| is_answered(request)) {
            self.history.answered = Some(now);
        }
    }

    /// When [`Activity::confirm`] next has something to do.
    pub fn confirmation_due(&self) -> Option<Timestamp> {
        let of_hooks = self.requests.iter().filter_map(|request| self.confirmation(request));
        of_hooks.chain(self.unreported_dialog().map(|(due, _)| due)).min()
    }

    pub fn confirm(&mut self, now: Timestamp) {
        if let Some((due, state)) = self.unreported_dialog().filter(|(due, _)| *due <= now) {
            // A title does not say what kind of answer the agent wants.
            let call = self.calls.iter().position(|it| self.has_title() || it.item.state == state);
            let unknown = Request { item: Item { state, ..Item::default() }, ..Request::default() };
            let Request { item, call, .. } = call.map_or(unknown, |at| self.calls.remove(at));
            // A hook would have told of its approval, so it is the tool itself that asks.
            let state = if self.has_hooks() { state } else { item.state };
            let item = Item { number: self.next_number(now), since: due - LAG, state, ..item };
            self.requests.push(Request { item, call, is_inferred: true, ..Request::default() });
        }
        for index in 0..self.requests.len() {
            if self.confirmation(&self.requests[index]).is_some_and(|due| due <= now) {
                let request = &mut self.requests[index];
                request.is_confirmed = true;
                // An agent that asks is not done. Its failure may stand beside a subagent's request.
                let is_own = request.subagent.is_none() && !request.is_inferred;
                self.result.take_if(|end| is_own || end.item.state == State::Done);
            }
        }
    }

    /// When to confirm a request. Never, while the agent says that nobody is asked.
    fn confirmation(&self, request: &Request) -> Option<Timestamp> {
        let Item { since, state, .. } = request.item;
        match self.latest(since, |said| said.dialog) {
            _ if request.is_confirmed => None,
            _ if !self.has_sources() => Some(Timestamp::MIN),
            // A log also has the requests that a program answers at once.
            _ if self.setting.reports_answers && self.setting.sources.log.is_none() => {
                Some(Timestamp::MIN)
            }
            Some((Dialog::Open(_), opened)) => Some(since.max(opened) + DIALOG_DEBOUNCE),
            Some((Dialog::Closed, _)) => None,
            None if self.setting.is_auto_reviewed && state == State::Approval => None,
            None if self.has_hooks() => Some(since + CONFIRM_TIMEOUT),
            None => Some(self.history.heard + CALL_TIMEOUT),
        }
    }

    /// When to list a dialog for which no hook has come. One that was just answered may only be
    /// slow to close.
    fn unreported_dialog(&self) -> Option<(Timestamp, State)> {
        let history = &self.history;
        let last_event =
            history.heard.max(history.boundary).max(history.answered.unwrap_or_default());
        let (Dialog::Open(Some(reason)), opened) = self.latest(last_event, |said| said.dialog)?
        else {
            return None;
        };
        let is_unreported = self.requests.is_empty() && !self.is_blocked() && !self.is_headless();
        let is_answered = history.answered > Some(opened) && self.has_title();
        let lag = if is_answered { TITLE_LAG } else { LAG };
        is_unreported.then(|| (opened.max(last_event) + lag, reason.into()))
    }

    fn has_title(&self) -> bool {
        self.said.get(&Source::Title).is_some_and(|said| said.dialog.is_some())
    }
}
