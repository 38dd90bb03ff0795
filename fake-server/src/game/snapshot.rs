//! What the read routes see. The real server copies the game's state once a second; here the seconds are
//! counted when somebody looks, and the state is copied only when it has changed.

use crate::shapes::{CabinInfo, FarmhandInfo, PlayerInfo};
use bytes::Bytes;
use farm::{Cabin, CabinRole, Date, Farm, Farmer, FarmerId, World, settings::CabinStrategy};
use hyper::header::HeaderValue;
use std::{cell::OnceCell, time::Duration};

pub const PERIOD: Duration = Duration::from_secs(1);
/// The game's own limit, which shows while no save is loaded.
const OFFLINE_PLAYER_LIMIT: i32 = 4;

#[derive(Default, PartialEq)]
pub struct Content {
    pub is_online: bool,
    pub is_ready: bool,
    pub day_transition_complete: bool,
    pub is_paused: bool,
    pub max_players: i32,
    pub farm_name: String,
    pub day: u32,
    pub season: &'static str,
    pub year: u32,
    pub time_of_day: u32,
    pub farm_type_key: String,
    pub players: Vec<PlayerInfo>,
    pub farmhands: Vec<FarmhandInfo>,
    pub cabins: Vec<CabinInfo>,
    pub authenticated: usize,
}

/// Time alone changes nothing in [`Content`] but the time of day, unless it also changes this.
#[derive(PartialEq)]
struct Outline {
    date: Option<Date>,
    cabins: usize,
    roster: u64,
    is_ready: bool,
    is_night: bool,
    is_paused: bool,
}

/// Something that a long poll can wait for, with its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Ready(bool),
    DayTransitionComplete(bool),
    Paused(bool),
    Day(i64),
    PlayerCount(i64),
    Player(FarmerId),
    Farmhand(FarmerId),
    Customized(FarmerId, bool),
}

/// The bodies that are rendered once and sent many times.
#[derive(Clone, Copy)]
pub enum Body {
    Status,
    Players,
    InviteCode,
    Farmhands,
    Cabins,
    Settings,
    Rendering,
    Auth,
    Health,
    Stats,
}

pub struct Snapshot {
    pub content: Content,
    pub version: i64,
    pub taken_at: Duration,
    /// `taken_at` as a date, worked out once so that it never wavers.
    pub last_updated: OnceCell<String>,
    pub next_periodic: Duration,
    /// Whether a change waits for the next periodic snapshot.
    pub lagging: bool,
    /// The farm has changed since it was taken.
    pub outdated: bool,
    /// How long the world had been stuck already when `world-stuck` was set.
    pub unready_before: Option<Duration>,
    /// Of the farm after its last command.
    outline: Outline,
    /// Sorted.
    true_since: Vec<(Fact, Duration)>,
    /// Each with the stamp that it was rendered under.
    bodies: [Option<(u64, Bytes)>; Body::Stats as usize + 1],
    age_header: (u64, HeaderValue),
}

impl Snapshot {
    pub fn new(farm: &Farm, now: Duration) -> Self {
        let mut snapshot = Self {
            content: Content::default(),
            version: 0,
            taken_at: now,
            last_updated: OnceCell::new(),
            next_periodic: now + PERIOD,
            lagging: false,
            outdated: false,
            unready_before: None,
            outline: Outline::of(farm),
            true_since: Vec::new(),
            bodies: Default::default(),
            age_header: (0, HeaderValue::from_static("0")),
        };
        snapshot.take(farm, now);
        snapshot
    }

    pub fn take(&mut self, farm: &Farm, now: Duration) {
        self.publish(Content::of(farm), now);
    }

    fn publish(&mut self, content: Content, now: Duration) {
        let since = |fact| (fact, self.true_since(fact).unwrap_or(now));
        self.true_since = content.facts().map(since).collect();
        self.true_since.sort_unstable_by_key(|(fact, _)| *fact);
        self.content = content;
        self.count_as_taken(now);
    }

    fn count_as_taken(&mut self, now: Duration) {
        (self.taken_at, self.outdated) = (now, false);
        self.version += 1;
        self.last_updated.take();
        self.forget_bodies();
    }

    /// Returns whether long polls have anything to look at.
    pub fn notice_change(
        &mut self,
        farm: &Farm,
        now: Duration,
        halted: bool,
        is_only_time: bool,
    ) -> bool {
        self.forget_bodies();
        let is_prompt = !halted && !self.lagging;
        let before = std::mem::replace(&mut self.outline, Outline::of(farm));
        if is_only_time && is_prompt && !self.outdated && self.outline == before {
            return self.follow_the_clock(farm, now);
        }
        let content = Content::of(farm);
        let changed = content != self.content;
        self.outdated = changed;
        if changed && is_prompt {
            self.publish(content, now);
        }
        changed
    }

    /// Most steps of a jump come here, and copy no list.
    fn follow_the_clock(&mut self, farm: &Farm, now: Duration) -> bool {
        let time = farm.shown_moment().map_or(0, |(_, time)| time);
        let changed = std::mem::replace(&mut self.content.time_of_day, time) != time;
        debug_assert!(self.content == Content::of(farm), "`Outline` has missed a change");
        if changed {
            self.count_as_taken(now);
        }
        changed
    }

    /// Accounts for the periodic snapshots that have fallen due.
    pub fn roll_forward(&mut self, farm: &Farm, now: Duration) {
        let Some(overdue) = now.checked_sub(self.next_periodic) else { return };
        if self.outdated {
            self.take(farm, self.next_periodic)
        } else {
            self.version += 1
        }
        self.version += overdue.as_secs().cast_signed();
        self.taken_at = self.next_periodic + Duration::from_secs(overdue.as_secs());
        self.next_periodic = self.taken_at + PERIOD;
        self.last_updated.take();
        self.forget_bodies();
    }

    /// No snapshot was taken during a freeze or a night, and an overdue one is taken at its end.
    pub fn resume(&mut self, now: Duration) {
        self.next_periodic = self.next_periodic.max(now);
    }

    pub fn true_since(&self, fact: Fact) -> Option<Duration> {
        Some(self.true_since[self.true_since.binary_search_by_key(&fact, |it| it.0).ok()?].1)
    }

    pub fn age_header(&mut self, now: Duration) -> HeaderValue {
        let age = crate::log::whole_ms(now.saturating_sub(self.taken_at));
        if self.age_header.0 != age {
            self.age_header = (age, age.into());
        }
        self.age_header.1.clone()
    }

    pub fn body(&self, body: Body, stamp: u64) -> Option<Bytes> {
        let kept = self.bodies[body as usize].as_ref();
        kept.filter(|(then, _)| *then == stamp).map(|(_, bytes)| bytes.clone())
    }

    pub fn keep_body(&mut self, body: Body, stamp: u64, bytes: Bytes) {
        self.bodies[body as usize] = Some((stamp, bytes));
    }

    pub fn forget_bodies(&mut self) {
        self.bodies = Default::default();
    }
}

impl Outline {
    fn of(farm: &Farm) -> Self {
        Self {
            date: farm.world().map(|world| world.date),
            cabins: farm.world().map_or(0, |world| world.cabins.len()),
            roster: farm.roster().revision(),
            is_ready: farm.is_ready(),
            is_night: farm.is_night_in_progress(),
            is_paused: farm.clock().is_paused(),
        }
    }
}

impl Content {
    fn of(farm: &Farm) -> Self {
        let Some((world, (date, time_of_day))) = farm.world().zip(farm.shown_moment()) else {
            return Self { max_players: OFFLINE_PLAYER_LIMIT, ..Self::default() };
        };
        // Searching the farmers for each player and each cabin would cost the square of their number.
        let mut by_id: Vec<_> = world.farmers().map(|farmer| (farmer.id, farmer)).collect();
        by_id.sort_by_key(|(id, _)| *id);
        let farmer = |id| Some(by_id[by_id.binary_search_by_key(&id, |it| it.0).ok()?].1);
        let cabin = |cabin: &Cabin| cabin_info(world, cabin, cabin.owner.and_then(farmer));
        let online = farm.roster().players().iter().filter_map(|player| farmer(player.id));
        let players = online.map(|farmer| PlayerInfo {
            id: farmer.id,
            name: farmer.name.clone(),
            is_online: true,
        });
        let farmhands = world.farmhands.iter().map(|farmer| FarmhandInfo {
            id: farmer.id,
            name: farmer.name.clone(),
            is_customized: farmer.customized,
        });
        Self {
            is_online: true,
            is_ready: farm.is_ready(),
            day_transition_complete: !farm.is_night_in_progress(),
            is_paused: farm.clock().is_paused(),
            max_players: world.max_players,
            farm_name: world.farm_name.clone(),
            day: date.day,
            season: date.season.key(),
            year: date.year,
            time_of_day,
            farm_type_key: world.map.key(),
            players: players.collect(),
            farmhands: farmhands.collect(),
            cabins: world.cabins.iter().map(cabin).collect(),
            authenticated: farm
                .roster()
                .players()
                .iter()
                .filter(|player| player.authenticated)
                .count(),
        }
    }

    fn facts(&self) -> impl Iterator<Item = Fact> {
        let status = [
            Fact::Ready(self.is_ready),
            Fact::DayTransitionComplete(self.day_transition_complete),
            Fact::Paused(self.is_paused),
            Fact::Day(self.day.into()),
            Fact::PlayerCount(self.players.len() as i64),
        ];
        let players = self.players.iter().map(|player| Fact::Player(player.id));
        let farmhands = self.farmhands.iter().flat_map(|farmhand| {
            [Fact::Farmhand(farmhand.id), Fact::Customized(farmhand.id, farmhand.is_customized)]
        });
        status.into_iter().chain(players).chain(farmhands)
    }
}

fn cabin_info(world: &World, cabin: &Cabin, owner: Option<&Farmer>) -> CabinInfo {
    CabinInfo {
        tile_x: cabin.tile.x,
        tile_y: cabin.tile.y,
        is_hidden: cabin.role() != CabinRole::Player || cabin.is_in_stack(),
        r#type: match (cabin.role(), world.cabin_strategy) {
            (CabinRole::SharedLobby, _) => "SharedLobby",
            (CabinRole::IndividualLobby, _) => "IndividualLobby",
            (CabinRole::Editing, _) => "Editing",
            (CabinRole::Player, CabinStrategy::None) => "Normal",
            (CabinRole::Player, strategy) => strategy.name(),
        },
        owner_id: owner.map_or(0, |owner| owner.id),
        owner_name: owner.map(|owner| owner.name.clone()).unwrap_or_default(),
        is_assigned: owner.is_some_and(|owner| owner.customized),
    }
}
