//! The client's menus as a pure state machine. What it wants of the network, it leaves as an [`Effect`].

mod chat;
mod joining;

pub use chat::{ChatBox, shown_text};
pub use joining::Stage;

use farm::link::{FromServer, ToServer, View};

/// The message of a step that worked, or the error of one that did not.
pub type Step = Result<String, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Lan(String),
    Invite(String),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Dial(Destination),
    Send(ToServer),
    HangUp,
}

#[derive(Default)]
pub enum Screen {
    #[default]
    Title,
    Coop,
    InviteCode,
    Farmhands(Stage),
    World(Box<World>),
}

pub struct World {
    pub view: View,
    /// The open character menu.
    pub character: Option<Character>,
}

#[derive(Default)]
pub struct Character {
    pub name: String,
    pub favorite_thing: String,
}

#[derive(Default)]
pub struct Game {
    pub screen: Screen,
    pub chat: ChatBox,
    /// Counts connections, so that the last words of an old one change nothing.
    pub connection: u64,
    effects: Vec<Effect>,
}

impl Screen {
    /// The game's class for the menu on top, if one is open.
    pub fn menu(&self) -> Option<&'static str> {
        match self {
            Self::Title => Some("TitleMenu"),
            Self::Coop => Some("CoopMenu"),
            Self::InviteCode => Some("TitleTextInputMenu"),
            Self::Farmhands(_) => Some("FarmhandMenu"),
            Self::World(world) => world.character.as_ref().map(|_| "CharacterCustomization"),
        }
    }

    /// The names that the API gives to what is shown: a type, and the title screen's submenu.
    pub fn names(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Title | Self::World(_) => (self.menu().unwrap_or("InGame"), None),
            _ => ("TitleMenu", self.menu()),
        }
    }
}

impl Character {
    pub fn is_complete(&self) -> bool {
        !self.name.is_empty() && !self.favorite_thing.is_empty()
    }
}

pub const NOT_IN_COOP_MENU: &str = "Not in coop menu";
pub const NOT_IN_CHARACTER_MENU: &str = "Not in character customization menu";
pub const NOT_IN_FARMHAND_MENU: &str = "Not in farmhand selection menu";
const AT_TITLE: &str = "Already at title menu";

impl Game {
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn view(&self) -> Option<&View> {
        match &self.screen {
            Screen::World(world) => Some(&world.view),
            _ => None,
        }
    }

    pub fn character(&self) -> Option<&Character> {
        match &self.screen {
            Screen::World(world) => world.character.as_ref(),
            _ => None,
        }
    }

    /// Shows another screen, and ends the connection that the present one holds.
    fn open(&mut self, screen: Screen) {
        if matches!(self.screen, Screen::Farmhands(_) | Screen::World(_)) {
            self.effects.push(Effect::HangUp);
        }
        self.connection += 1;
        self.screen = screen;
    }

    pub fn navigate(&mut self, target: &str) -> Step {
        match (target.to_lowercase().as_str(), &self.screen) {
            ("exit", _) | ("title" | "titlemenu", Screen::Title | Screen::World(_)) => self.exit(),
            ("title" | "titlemenu", _) => {
                self.open(Screen::Title);
                Ok("Closed submenu, now at title".into())
            }
            ("coop" | "coopmenu", Screen::Coop) => Ok("Already at coop menu".into()),
            // The real exit takes a few ticks, and the mod looks for the title screen at once.
            ("coop" | "coopmenu", Screen::World(_)) => {
                self.open(Screen::Title);
                Err("Failed to get title menu".into())
            }
            ("coop" | "coopmenu", _) => {
                self.open(Screen::Coop);
                Ok("Navigated to coop menu".into())
            }
            _ => Err(format!("Unknown target: {target}")),
        }
    }

    /// Leaves the world. A submenu of the title screen stays open.
    pub fn exit(&mut self) -> Step {
        if self.view().is_none() {
            return Ok(AT_TITLE.into());
        }
        self.open(Screen::Title);
        Ok("Exiting to title".into())
    }

    /// The mod sets the tab's field only, so the menu's slots stay as they are.
    pub fn switch_tab(&self, tab: i32) -> Step {
        match (&self.screen, tab) {
            (Screen::Coop, 0) => Ok("Switched to tab JOIN_TAB".into()),
            (Screen::Coop, 1) => Ok("Switched to tab HOST_TAB".into()),
            (Screen::Coop, _) => Ok(format!("Switched to tab {tab}")),
            _ => Err(NOT_IN_COOP_MENU.into()),
        }
    }

    pub fn type_character(&mut self, typed: Character) -> Result<(), String> {
        match &mut self.screen {
            Screen::World(world) if world.character.is_some() => world.character = Some(typed),
            _ => return Err(NOT_IN_CHARACTER_MENU.into()),
        }
        Ok(())
    }

    pub fn confirm_character(&mut self) -> Step {
        let Screen::World(world) = &mut self.screen else {
            return Err(NOT_IN_CHARACTER_MENU.into());
        };
        match world.character.take_if(|typed| typed.is_complete()) {
            Some(Character { name, favorite_thing }) => {
                world.view.me.name.clone_from(&name);
                self.effects.push(Effect::Send(ToServer::Customize { name, favorite_thing }));
                Ok("Character confirmed".into())
            }
            None if world.character.is_some() => {
                Err("Cannot confirm - name or favorite thing may be empty".into())
            }
            None => Err(NOT_IN_CHARACTER_MENU.into()),
        }
    }

    /// Does something in the world. False outside one.
    pub fn play(&mut self, message: ToServer) -> bool {
        let in_world = self.view().is_some();
        if in_world {
            self.effects.push(Effect::Send(message));
        }
        in_world
    }

    pub fn receive(&mut self, message: FromServer) {
        match (&mut self.screen, message) {
            (Screen::Farmhands(_), FromServer::View(view)) => {
                let character = (!view.me.customized).then(Character::default);
                self.screen = Screen::World(Box::new(World { view: *view, character }));
            }
            (Screen::World(world), FromServer::View(view)) => world.view = *view,
            (Screen::World(_), FromServer::Disconnected { .. }) => self.open(Screen::Title),
            (Screen::World(_) | Screen::Farmhands(_), FromServer::Chat(line)) => {
                self.chat.receive(&line);
            }
            (Screen::Farmhands(stage), message) => stage.receive(message),
            _ => {}
        }
    }

    /// The server never answered, or went away without a word.
    pub fn lose_connection(&mut self) {
        match &mut self.screen {
            Screen::World(_) => self.open(Screen::Title),
            Screen::Farmhands(Stage::Refused(_)) => {}
            Screen::Farmhands(stage) => *stage = Stage::TimedOut,
            _ => {}
        }
    }
}
