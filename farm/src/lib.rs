//! Stardew Valley and JunimoServer's rules as a pure model.

pub mod settings;
