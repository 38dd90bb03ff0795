//! The switches that every container has. They act on it also while no process runs.

use crate::{Container, switch::Group};

const CONTAINER: Group = Group("container");

crate::switches! {
    on Container:
    sleep::Sleep,
    disk_full::DiskFull,
}
