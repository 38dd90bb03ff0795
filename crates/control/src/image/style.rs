//! How a lone fake prints its log.

use super::terminal;
use runtime::LogLine;
use std::fs::read_link;

#[derive(Clone, Copy)]
pub(crate) enum Style {
    Plain,
    /// As the game prints it, for a real supervisor to tag.
    Coloured,
    /// As the real image prints it.
    Tagged,
}

impl Style {
    /// A supervisor gives its services an output of their own. A shell or `docker run --init` does not.
    pub fn in_a_container() -> Self {
        let output = |process| read_link(format!("/proc/{process}/fd/1")).ok();
        if output("self") == output("1") { Self::Tagged } else { Self::Coloured }
    }

    pub fn show(self, line: &LogLine) -> Option<String> {
        match self {
            Self::Tagged => terminal::tagged(line),
            _ if !line.is_the_programs() => None,
            Self::Coloured => Some(terminal::coloured(line)),
            Self::Plain => Some(line.text.to_string()),
        }
    }
}
