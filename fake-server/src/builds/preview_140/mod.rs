//! 1.5.0-preview.140: a boot responder, connection signals, and warnings of a token's expiry.

mod readiness;
mod responder;
mod signals;

use super::hooks::Build;
use observations::Feature;

pub const BUILD: Build = Build {
    features: &[
        (Feature::BootResponder, &responder::BootResponder),
        (Feature::TokenExpiry, &readiness::TokenExpiry),
    ],
    field: signals::field,
};
