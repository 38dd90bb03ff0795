//! What every fake needs to meet the outside: clock, ports, files, switches, journal and control API.
