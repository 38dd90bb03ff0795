//! The game that plays the host, and the mod's toggles for it. A restart forgets them.

#[derive(Clone, Debug, Default)]
pub struct Host {
    fps: u32,
    is_automated: bool,
    is_visible: bool,
    is_joja_run: bool,
    is_qi_plane_queued: bool,
    has_hosted: bool,
}

impl Host {
    pub(crate) fn new(fps: u32) -> Self {
        Self { fps, ..Self::default() }
    }

    /// 0 while nothing is drawn.
    pub fn fps(&self) -> u32 {
        self.fps
    }

    /// Set by `!joja`.
    pub fn is_joja_run(&self) -> bool {
        self.is_joja_run
    }

    /// `host-auto`: the host pauses an empty farm and goes to bed with the players.
    pub(crate) fn is_automated(&self) -> bool {
        self.is_automated
    }

    pub(crate) fn is_visible(&self) -> bool {
        self.is_visible
    }

    pub(crate) fn is_qi_plane_queued(&self) -> bool {
        self.is_qi_plane_queued
    }

    /// A world has been loaded since the process started.
    pub(crate) fn has_hosted(&self) -> bool {
        self.has_hosted
    }

    pub(crate) fn start_hosting(&mut self) {
        self.is_automated = true;
        self.has_hosted = true;
    }

    pub(crate) fn stop_hosting(&mut self) {
        self.is_automated = false;
        self.is_qi_plane_queued = false;
    }

    /// Gives the rate before.
    pub(crate) fn set_fps(&mut self, fps: u32) -> u32 {
        std::mem::replace(&mut self.fps, fps)
    }

    pub(crate) fn toggle_automation(&mut self) {
        self.is_automated = !self.is_automated;
    }

    pub(crate) fn toggle_visibility(&mut self) {
        self.is_visible = !self.is_visible;
    }

    pub(crate) fn enable_joja_run(&mut self) {
        self.is_joja_run = true;
    }

    pub(crate) fn queue_qi_plane(&mut self) {
        self.is_qi_plane_queued = true;
    }

    /// Whether the plane was queued for this night.
    pub(crate) fn take_qi_plane(&mut self) -> bool {
        std::mem::take(&mut self.is_qi_plane_queued)
    }
}
