"""What is measured, in the table's order. A measure takes the desktop and yields its rows."""

from . import calls, discovery, going_back, hooks, listing, notes, remote, sessions, weight

ALL = [
    calls.start,
    calls.poke,
    weight.footprint,
    weight.closed_window,
    hooks.hook,
    going_back.jump,
    sessions.answer,
    remote.over_ssh,
    sessions.working_sessions,
    sessions.blocked_sessions,
    sessions.many_sessions,
    sessions.long_transcript,
    discovery.old_transcripts,
    weight.idle,
    weight.endurance,
    calls.many_agents,
    notes.many_notes,
    notes.notes_search,
    listing.many_entries,
]
