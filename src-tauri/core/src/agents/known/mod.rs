//! The agents that Deskpoke knows, one file each.

mod amp;
mod claude_code;
mod claude_desktop;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod devin;
mod droid;
mod gemini;
mod goose;
mod grok;
mod kimi;
mod kiro;
mod opencode;
mod pi;
mod qwen;
mod vscode;
mod zed;

use super::agent::Agent;

pub static AGENTS: &[Agent] = &[
    claude_code::AGENT,
    claude_desktop::AGENT,
    codex::AGENT,
    gemini::AGENT,
    cursor::AGENT,
    vscode::AGENT,
    kiro::AGENT,
    devin::AGENT,
    zed::AGENT,
    opencode::AGENT,
    copilot::AGENT,
    qwen::AGENT,
    kimi::AGENT,
    pi::AGENT,
    droid::AGENT,
    cline::AGENT,
    goose::AGENT,
    amp::AGENT,
    grok::AGENT,
];
