use crate::{
    budget::Budget,
    options::Disposable,
    reach::Host,
    visit::{Seen, Visit},
};
pub(crate) async fn disposable(visit: &Visit<'_>, _: &Host, _: &Disposable, _: &Budget) -> Seen {
    let mut s = visit.nothing_seen(None);
    s.extras.add("disposable", Err("not built yet".into()));
    s
}
