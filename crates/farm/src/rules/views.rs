//! The world as each player's game knows it.

use crate::link::{CabinView, FromServer, View};
use crate::parts::{Player, Seat};
use crate::settings::CabinStrategy;
use crate::state::Farm;
use crate::world::{Cabin, Cabins, FarmerId, World};

/// The mod holds a lobby player's clock at noon.
const LOBBY_TIME: u32 = 1200;

pub(crate) fn send_changed(farm: &mut Farm) {
    for index in 0..farm.roster.players().len() {
        let Player { id, seat: Seat::Link(connection), .. } = farm.roster.players()[index] else {
            continue;
        };
        if let Some(view) = view_of(farm, id).and_then(|view| farm.roster.show(connection, view)) {
            farm.outbox.send(connection, FromServer::View(view));
        }
    }
}

fn view_of(farm: &Farm, id: FarmerId) -> Option<View> {
    let world = farm.world.as_ref()?;
    let online = std::iter::once(&world.host).chain(farm.online());
    Some(View {
        me: world.farmer(id)?.clone(),
        in_bed: farm.player(id)?.in_bed,
        farm_name: world.farm_name.clone(),
        date: world.date,
        time_of_day: if farm.sits_out(id) { LOBBY_TIME } else { world.time_of_day },
        online: online.map(|farmer| (farmer.id, farmer.name.clone())).collect(),
        cabins: cabins_seen_by(world, id),
        festival: farm.festival_view(),
        weddings: farm.weddings.watched_by(id),
    })
}

/// Under `CabinStack` each player sees one cabin at the stack's place on the farm.
fn cabins_seen_by(world: &World, id: FarmerId) -> Vec<CabinView> {
    let view = |cabin: &Cabin| CabinView { tile: cabin.tile, indoors: Some(cabin.indoors.clone()) };
    let mut views: Vec<CabinView> = world.cabins.iter().map(view).collect();
    if world.cabin_strategy != CabinStrategy::CabinStack {
        return views;
    }
    let own = world.cabins.iter().position(|cabin| cabin.is_in_stack() && cabin.owner == Some(id));
    if let Some(shown) = own.or_else(|| world.cabins.iter().position(Cabin::is_in_stack)) {
        views[shown].tile = Cabins::STACK_POSITION;
        views[shown].indoors.take_if(|_| own.is_none());
    }
    views
}
