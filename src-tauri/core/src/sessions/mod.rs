//! What the person has seen of each session, and what is still to be told. What the agents do comes
//! from `monitor`, and nothing here changes that. Pure, but for `store`: the time is passed in, and
//! what to do comes back as effects.

mod actions;
mod groups;
mod hookless;
mod limits;
mod links;
mod list;
mod notice;
mod pairing;
mod registry;
mod session;
pub mod store;
mod summary;
#[cfg(test)]
mod tests;
mod timers;

pub use self::actions::{Action, Destination};
pub use self::groups::{Group, counts};
pub use self::list::{PublicRow, Row, age};
pub use self::notice::SendResult;
pub use self::registry::Sessions;
pub use self::session::{Context, Effect};
pub use self::summary::Presence;
