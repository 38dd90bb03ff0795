//! What the sidecar prints when it cannot log in.

use super::{Restart, Signature};

pub const DISPLACED: Signature = Signature {
    text: "LogonSessionReplaced",
    cause: "somebody else logged in with the server's Steam account",
    fix: "Ask whether a player, or a second server, uses that account. The server needs one of its own.",
    restart: Restart::DoesNotHelp,
};
const EXPIRED: Signature = Signature {
    text: ": Expired",
    cause: "its login has expired",
    fix: "Sign in again: docker compose run --rm -it steam-auth setup. Then restart both containers.",
    restart: Restart::DoesNotHelp,
};
const REJECTED: Signature = Signature {
    text: "InvalidPassword",
    cause: "Steam rejects its password or saved login",
    ..EXPIRED
};
const RATE_LIMITED: Signature = Signature {
    text: "RateLimitExceeded",
    cause: "Steam refuses logins after too many tries",
    fix: "Stop the sidecar for an hour, since each try extends the wait: docker compose stop steam-auth",
    restart: Restart::DoesNotHelp,
};

pub const LOGIN_FAILURES: &[Signature] = &[
    DISPLACED,
    DISPLACED.or("LoggedInElsewhere"),
    EXPIRED,
    REJECTED,
    REJECTED.or("AccessDenied"),
    REJECTED.or("Revoked"),
    RATE_LIMITED,
    RATE_LIMITED.or("AccountLoginDeniedThrottle"),
    Signature {
        text: "AccountDisabled",
        cause: "Steam has disabled the account",
        fix: "Ask Steam Support, or set the server up with another account.",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "SteamClient instance must be connected",
        cause: "Steam is out of reach: the way to its connection servers is blocked, and the password is not at fault",
        fix: "Check the host's firewall, or give the sidecar a proxy. That Steam's website loads proves nothing.",
        restart: Restart::DoesNotHelp,
    },
];

/// The prompts themselves end in no line break, so the log stops just before them.
pub const SIGN_IN_PROMPTS: [&str; 7] = [
    "Choose authentication method",
    "interactive login",
    "interactive setup",
    "--- Account ",
    "Steam Guard",
    "Waiting for approval",
    "Waiting for confirmation",
];
