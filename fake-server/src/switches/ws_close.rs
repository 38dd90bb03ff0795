use super::WEBSOCKET;
use crate::{frames, server::Server, ws_faults::Incident};
use runtime::{
    cite,
    switch::{About, Holds, Kind, Phrase, Switch, Words},
};

/// What a close frame has room for beside its code.
const MAX_REASON_BYTES: usize = 123;

/// The open WebSockets are closed once, with a code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WsClose {
    code: u16,
    reason: Option<String>,
}

impl WsClose {
    /// One that may stand in a frame: 1000 to 1003, 1007 to 1014, or 3000 to 4999.
    pub fn new(code: u16) -> Self {
        Self { code, reason: None }
    }

    /// Up to 123 bytes.
    #[must_use]
    pub fn reason(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

impl Switch for WsClose {
    const ABOUT: About = About {
        name: "ws-close",
        default: "off",
        group: WEBSOCKET,
        kind: Kind::Symptom,
        effect: "The open WebSockets get a close frame with this code, and with `say:TEXT` as its \
                 reason. The switch acts once, and is then off.",
        cites: cite!("wire.websocket"),
    };
    const HOLDS: Holds = Holds::Nothing;
    const EXAMPLES: &[&str] = &["1001", "1011", "4000 say:Try again later"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let code = match words.head().parse() {
            Ok(code @ (1000..=1003 | 1007..=1014 | 3000..=4999)) => code,
            Ok(1006) => return Err("no frame carries 1006; ws-drop makes clients report it".into()),
            _ => return Err("expected a code: 1000 to 1003, 1007 to 1014, or 3000 to 4999".into()),
        };
        let reason = words.say();
        if reason.as_ref().is_some_and(|reason| reason.len() > MAX_REASON_BYTES) {
            return Err(format!("a reason takes at most {MAX_REASON_BYTES} bytes"));
        }
        Ok(Self { code, reason })
    }

    fn print(&self) -> Phrase {
        Phrase::new(self.code).saying(self.reason.as_deref())
    }
}

pub(super) fn seam(server: &Server, fault: Option<&WsClose>) {
    if let Some(WsClose { code, reason }) = fault {
        let frame = frames::close((*code).into(), reason.as_deref().unwrap_or_default());
        server.ws_faults.cause(Incident::Close(frame));
    }
}
