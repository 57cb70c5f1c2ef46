//! MCP, as the bridge serves it on stdio and the app on its sockets.

mod server;
mod transport;

pub use self::server::{Handler, Peer, serve};

pub const MESSAGE_LIMIT: usize = 16 << 20;

/// A bridge adds its own `_meta` to the largest message that it takes.
const FORWARDED_LIMIT: usize = MESSAGE_LIMIT + (64 << 10);
