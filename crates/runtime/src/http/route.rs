//! A route cannot be declared without the behaviours that it rests on.

use crate::Cites;

/// A row of a fake's route table. `T` says how it is answered.
pub struct Route<T> {
    pub method: &'static str,
    pub path: &'static str,
    /// One line, for the OpenAPI document and `fakectl why`.
    pub summary: &'static str,
    pub cites: Cites,
    pub answer: T,
}

pub type RouteDoc = Route<()>;

impl<T> Route<T> {
    pub const fn new(
        method: &'static str,
        path: &'static str,
        summary: &'static str,
        cites: Cites,
        answer: T,
    ) -> Self {
        Self { method, path, summary, cites, answer }
    }

    pub fn doc(&self) -> RouteDoc {
        Route::new(self.method, self.path, self.summary, self.cites, ())
    }
}
