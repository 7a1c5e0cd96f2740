//! Tests of the `lockcount` command, as its users run it.

mod answers;
mod cases;
mod count;
mod docs;
mod estimate;
mod features;
mod fields;
mod figures;
mod formats;
mod grammar;
mod help;
#[cfg(unix)]
mod job_kinds;
mod jobs;
mod layouts;
mod mutations;
mod patterns;
mod plans;
mod policies;
mod readers;
mod records;
mod refusals;
mod sandbox;
mod segments;
mod shares;
mod stored;
mod studies;
#[cfg(unix)]
mod submit;
mod tables;
mod users_text;
mod verify;
