//! Engagements and weddings.

use observations::cite;

use crate::calendar::Date;
use crate::link::Ceremony;
use crate::outcome::{Level, Refusal};
use crate::parts::Festival;
use crate::state::Farm;
use crate::world::{FARM, FarmerId, own_house};

pub(crate) fn engage(
    farm: &mut Farm,
    id: FarmerId,
    villager: &str,
    days: i32,
) -> Result<(), Refusal> {
    if villager.is_empty() {
        return Err(Refusal::other("Missing npc name"));
    }
    let world = farm.loaded_mut()?;
    let days = world.date.total_days().saturating_add(days.max(0).unsigned_abs());
    world.farmer_mut(id).ok_or(Refusal::NotReady)?.take_partner(villager);
    world.villagers.engage(id, Date::from_total_days(days));
    Ok(())
}

pub(crate) fn hold_weddings(farm: &mut Farm) {
    let Some(world) = farm.world.as_ref().filter(|world| Festival::on(world.date).is_none()) else {
        return;
    };
    let is_due = |id| world.villagers.is_wedding_due(id, world.date);
    let ceremonies: Vec<_> = (farm.online().filter(|farmer| is_due(farmer.id)))
        .filter_map(|farmer| {
            let spouse = farmer.spouse.clone().filter(|name| own_house(name).is_some())?;
            Some(Ceremony { groom_id: farmer.id, groom_name: farmer.name.clone(), spouse })
        })
        .collect();
    for ceremony in ceremonies {
        hold_wedding(farm, &ceremony);
    }
}

fn hold_wedding(farm: &mut Farm, ceremony: &Ceremony) {
    let Some(world) = &mut farm.world else { return };
    world.villagers.end_engagement(ceremony.groom_id);
    world.villagers.move_to(ceremony.spouse.clone(), FARM.to_owned());
    for player in farm.roster.players() {
        farm.weddings.watch(player.id, ceremony);
    }
    let text = format!(
        "Readied wedding wait gate [{}] (other players ready) and finished the host's \
         ceremony copy (spouse warped home, host event ended, fade cleared).",
        ceremony.gate()
    );
    let cites = cite!("marriage.wedding-morning", "marriage.postponed", "marriage.spouse-at-home");
    farm.log(Level::Info, cites, text);
}
