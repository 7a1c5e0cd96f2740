//! Tests of the `lockcount` command, as its users run it.

mod cases;
mod count;
mod docs;
mod estimate;
mod features;
mod grammar;
#[cfg(unix)]
mod jobs;
mod layouts;
mod mutations;
mod patterns;
mod plans;
mod policies;
mod promised;
mod readers;
mod records;
mod sandbox;
mod sheets;
mod stored;
mod studies;
#[cfg(unix)]
mod submit;
mod tables;
mod verify;
