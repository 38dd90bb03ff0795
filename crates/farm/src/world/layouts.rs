//! The layouts that a save holds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::layout::{DEFAULT_LAYOUT, Layout};
use super::place::Tile;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layouts {
    /// Oldest first, as `!lobby list` shows them.
    all: Vec<Layout>,
    /// Unset means the default.
    active: Option<String>,
    /// Created, and still waiting for their first `!lobby save`.
    unsaved: BTreeSet<String>,
}

impl Layouts {
    pub(crate) fn all(&self) -> &[Layout] {
        &self.all
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Layout> {
        self.all.iter().find(|layout| layout.name == name)
    }

    fn get_mut(&mut self, name: &str) -> Option<&mut Layout> {
        self.all.iter_mut().find(|layout| layout.name == name)
    }

    pub(crate) fn active_name(&self) -> &str {
        self.active.as_deref().unwrap_or(DEFAULT_LAYOUT)
    }

    pub(crate) fn active(&self) -> Option<&Layout> {
        self.get(self.active_name())
    }

    /// False if there is no such layout.
    pub(crate) fn activate(&mut self, name: &str) -> bool {
        let exists = self.get(name).is_some();
        if exists {
            self.active = Some(name.into());
        }
        exists
    }

    /// False if the name is taken.
    pub(crate) fn add(&mut self, layout: Layout) -> bool {
        let is_free = self.get(&layout.name).is_none();
        self.all.extend(is_free.then_some(layout));
        is_free
    }

    /// Adds an empty layout that lasts only if it is saved. False if the name is taken.
    pub(crate) fn begin(&mut self, name: &str) -> bool {
        self.add(Layout::empty(name)) && self.unsaved.insert(name.into())
    }

    /// Stores what an editor has arranged. The spawn point is set apart from that, and stays.
    pub(crate) fn save(&mut self, name: &str, draft: Layout) {
        self.unsaved.remove(name);
        self.add(Layout::empty(name));
        if let Some(layout) = self.get_mut(name) {
            let (spawn_x, spawn_y) = (layout.spawn_x, layout.spawn_y);
            *layout = Layout { name: name.into(), spawn_x, spawn_y, ..draft };
        }
    }

    /// False if there is no such layout.
    pub(crate) fn set_spawn(&mut self, name: &str, Tile { x, y }: Tile) -> bool {
        let Some(layout) = self.get_mut(name) else { return false };
        (layout.spawn_x, layout.spawn_y) = (Some(x), Some(y));
        true
    }

    /// Removes the layout if it was never saved, and tells whether it did.
    pub(crate) fn discard(&mut self, name: &str) -> bool {
        self.unsaved.remove(name) && self.remove(name)
    }

    pub(crate) fn forget_unsaved(&mut self) {
        for name in std::mem::take(&mut self.unsaved) {
            self.remove(&name);
        }
    }

    /// False if there is no such layout.
    pub(crate) fn remove(&mut self, name: &str) -> bool {
        self.active.take_if(|active| active == name);
        self.all.extract_if(.., |layout| layout.name == name).count() > 0
    }

    /// False if `old` does not exist, or `new` does.
    pub(crate) fn rename(&mut self, old: &str, new: &str) -> bool {
        let is_free = self.get(new).is_none();
        let Some(layout) = self.get_mut(old).filter(|_| is_free) else { return false };
        layout.name = new.into();
        if self.active_name() == old {
            self.active = Some(new.into());
        }
        true
    }
}
