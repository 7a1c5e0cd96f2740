//! The terminal: results to stdout, and progress and messages to stderr.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, iter, mem, thread};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use itertools::Itertools;
use lockcount::{Error, Progress, Result, Seconds};

use crate::input::quoting::printable;

const TICK: Duration = Duration::from_millis(100);
/// Work that ends sooner shows no bar.
const MOMENT: Duration = Duration::from_millis(400);
/// Without a terminal, the wait before a plain line doubles from the first to the longest.
const FIRST_WAIT: Duration = Duration::from_millis(1500);
const MAX_WAIT: Duration = Duration::from_secs(60);
const BAR_STEPS: f64 = 10_000.0;

/// A thread with a small stack, since the address space may be limited.
fn helper_thread() -> thread::Builder {
    thread::Builder::new().stack_size(128 << 10)
}

/// Does `work`, and meanwhile `show`s something, which is told when the work is over.
fn beside<T>(show: impl FnOnce(&mpsc::Receiver<()>) + Send, work: impl FnOnce() -> T) -> T {
    let (finish, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let _ = helper_thread().spawn_scoped(scope, move || show(&finished));
        let _finish = finish;
        work()
    })
}

/// A line on stderr. If that is closed, there is nowhere to say so.
pub fn say(message: &str) {
    let lines = message.split('\n').map(printable).collect_vec();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

pub fn output_error(cause: io::Error) -> Error {
    Error::io("write to", Path::new("stdout"))(cause)
}

pub fn print(result: &str) -> Result<()> {
    print_all([Ok(result)])
}

/// Prints each piece as it comes, up to the first error.
pub fn print_all(pieces: impl IntoIterator<Item = Result<impl AsRef<[u8]>>>) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    for piece in pieces {
        stdout.write_all(piece?.as_ref()).map_err(output_error)?;
    }
    stdout.flush().map_err(output_error)
}

/// How far the work has come. It is drawn as a bar on a terminal, and elsewhere as a line now and then.
struct Bar(ProgressBar);

impl Progress for Bar {
    fn reached(&self, share: f64) {
        // Reading first keeps the threads from fighting over the bar.
        let position = (share.min(1.0) * BAR_STEPS) as u64;
        if position > self.0.position() {
            self.0.set_position(position);
        }
    }

    fn started(&self, part: &str) {
        self.0.set_message(format!(" {}", printable(part)));
        self.0.reset();
    }
}

#[derive(Args, Clone, Copy)]
pub struct Quiet {
    /// Print no progress, time or notes on stderr
    #[arg(long, short)]
    pub quiet: bool,
}

impl Quiet {
    pub fn note(self, message: &str) {
        if !self.quiet {
            say(message);
        }
    }

    /// Does `work`. If that is long, it shows its progress, and then how long it took.
    pub fn watch<T>(self, activity: &str, work: impl FnOnce(&dyn Progress) -> Result<T>) -> Result<T> {
        if self.quiet {
            return work(&());
        }
        let bar = Bar(ProgressBar::with_draw_target(Some(BAR_STEPS as u64), ProgressDrawTarget::hidden()));
        beside(|finished| show(activity, &bar.0, finished), || work(&bar))
    }

    /// Prints each piece as it comes, and says so whenever the next is long in coming.
    pub fn print_as_found(self, mut pieces: impl Iterator<Item = Result<String>>) -> Result<()> {
        // This counts up before and after each search, so it is odd while a piece is awaited.
        let turns = AtomicU64::new(0);
        let show = |finished: &mpsc::Receiver<()>| {
            let mut turn = 0;
            let mut since = Instant::now();
            let mut wait = FIRST_WAIT;
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if mem::replace(&mut turn, turns.load(Relaxed)) != turn {
                    (since, wait) = (Instant::now(), FIRST_WAIT);
                } else if turn % 2 == 1 && since.elapsed() > wait {
                    self.note(&format!("searching: no further pattern in {}", Seconds(wait.as_secs_f64())));
                    wait *= 2;
                }
            }
        };
        let turn = || turns.store(turns.load(Relaxed) + 1, Relaxed);
        let next = || {
            turn();
            pieces.next().inspect(|_| turn())
        };
        beside(show, || print_all(iter::from_fn(next)))
    }
}

/// By the mean rate so far. indicatif goes by the recent rate, which after a pause says billions of years.
fn time_left(position: u64, elapsed: Duration) -> String {
    match position {
        0 => String::new(),
        _ => format!(
            ", about {} left",
            Seconds((elapsed.as_secs_f64() * (BAR_STEPS / position as f64 - 1.0)).ceil())
        ),
    }
}

fn show(activity: &str, bar: &ProgressBar, finished: &mpsc::Receiver<()>) {
    let started = Instant::now();
    let mut next_line = FIRST_WAIT;
    if finished.recv_timeout(MOMENT) != Err(RecvTimeoutError::Timeout) {
        return;
    }
    let style = ProgressStyle::with_template("{prefix}{msg} {bar:30} {percent:>3}%{left}");
    bar.set_style(style.expect("the template is valid").with_key(
        "left",
        |state: &ProgressState, text: &mut dyn fmt::Write| {
            let _ = text.write_str(&time_left(state.pos(), state.elapsed()));
        },
    ));
    bar.set_prefix(activity.to_owned());
    bar.set_draw_target(ProgressDrawTarget::stderr());
    while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        bar.tick();
        if bar.is_hidden() && started.elapsed() > next_line {
            let percent = 100 * bar.position() / BAR_STEPS as u64;
            let left = time_left(bar.position(), bar.elapsed());
            say(&format!("{activity}{}: {percent}%{left}", bar.message()));
            next_line = started.elapsed() + started.elapsed().min(MAX_WAIT);
        }
    }
    bar.finish_and_clear();
    if started.elapsed() > FIRST_WAIT {
        say(&format!("{activity} took {}", Seconds(started.elapsed().as_secs_f64())));
    }
}
