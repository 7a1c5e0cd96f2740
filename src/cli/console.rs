//! The terminal: results to stdout, progress and messages to stderr, and signals.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::display::duration;
use crate::display::printable;
use crate::error::{Error, Result};
use crate::progress::Progress;

const TICK: Duration = Duration::from_millis(100);
/// Work that ends sooner shows no bar.
const MOMENT: Duration = Duration::from_millis(400);
/// Without a terminal, the wait before a plain line doubles from the first to the longest.
const FIRST_WAIT: Duration = Duration::from_millis(1500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const BAR_STEPS: f64 = 10_000.0;

/// The bar that is on the screen, for the signal thread to take away.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process at once on Ctrl-C and SIGTERM. Stored files are written atomically, so there
/// is nothing to finish first.
pub fn exit_on_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let watched = Vec::from_iter([SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)));
        let Ok(mut signals) = signal_hook::iterator::Signals::new(&watched) else { return };
        let watch = move || {
            let Some(signal) = signals.forever().next() else { return };
            let mut bar = bar();
            bar.take().inspect(ProgressBar::finish_and_clear);
            say("interrupted");
            // A shell stops its loop at Ctrl-C only if the program dies by that signal.
            if io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal() {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            std::process::exit(128 + signal);
        };
        if helper_thread().spawn(watch).is_err() {
            for signal in watched {
                let _ = signal_hook::flag::register_conditional_shutdown(
                    signal,
                    128 + signal,
                    std::sync::Arc::new(true.into()),
                );
            }
        }
    }
}

/// Whether the process was started with a signal ignored, as a script's background job is. Only Linux tells.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// A thread with a small stack, since the address space may be limited.
fn helper_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(128 << 10)
}

/// Does `work`, and meanwhile `show`s something, which is told when the work is over.
fn beside<T>(show: impl FnOnce(&mpsc::Receiver<()>) + Send, work: impl FnOnce() -> T) -> T {
    let (finish, finished) = mpsc::channel::<()>();
    // The box lets the code that starts a thread be compiled once, instead of once for each caller.
    let show: Box<dyn FnOnce() + Send> = Box::new(move || show(&finished));
    std::thread::scope(|scope| {
        let _ = helper_thread().spawn_scoped(scope, show);
        let _finish = finish;
        work()
    })
}

/// A line on stderr. If that is closed, there is nowhere to say so.
pub fn say(message: &str) {
    let lines: Vec<String> = message.split('\n').map(printable).collect();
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
    pieces.into_iter().try_for_each(|piece| stdout.write_all(piece?.as_ref()).map_err(output_error))?;
    stdout.flush().map_err(output_error)
}

/// How far the work has come.
#[derive(Default)]
struct Share {
    /// The share as the bits of an f64, which are ordered as the shares are.
    bits: AtomicU64,
    /// The part of the work that the share is of, if it has parts.
    part: Mutex<String>,
}

impl Share {
    fn done(&self) -> f64 {
        f64::from_bits(self.bits.load(Ordering::Relaxed))
    }

    fn part(&self) -> MutexGuard<'_, String> {
        self.part.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Share {
    fn reached(&self, share: f64) {
        // Reading first keeps the threads from fighting over the cache line.
        if share > self.done() + 1e-5 {
            self.bits.fetch_max(share.min(1.0).to_bits(), Ordering::Relaxed);
        }
    }

    fn started(&self, part: &str) {
        *self.part() = format!(" {}", printable(part));
        self.bits.store(0, Ordering::Relaxed);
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

    /// Does `work` while showing its progress, and says how long it took.
    pub fn watch<T>(self, activity: &str, work: impl FnOnce(&dyn Progress) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let result = self.watch_if_long(activity, work)?;
        self.note(&format!("{activity} took {}", duration(started.elapsed().as_secs_f64())));
        Ok(result)
    }

    /// Does `work`, and shows its progress only if it is long.
    pub fn watch_if_long<T>(
        self,
        activity: &str,
        work: impl FnOnce(&dyn Progress) -> Result<T>,
    ) -> Result<T> {
        if self.quiet {
            return work(&());
        }
        let (share, started) = (Share::default(), Instant::now());
        beside(|finished| show(activity, &share, started, finished), || work(&share))
    }

    /// Prints each piece as it comes, and says so whenever the next is long in coming.
    pub fn print_as_found(self, mut pieces: impl Iterator<Item = Result<String>>) -> Result<()> {
        // This counts up before and after each search, so it is odd while a piece is awaited.
        let turns = AtomicU64::new(0);
        let show = |finished: &mpsc::Receiver<()>| {
            let (mut turn, mut since, mut wait) = (0, Instant::now(), FIRST_WAIT);
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if std::mem::replace(&mut turn, turns.load(Ordering::Relaxed)) != turn {
                    (since, wait) = (Instant::now(), FIRST_WAIT);
                } else if turn % 2 == 1 && since.elapsed() > wait {
                    self.note(&format!("searching: no further pattern in {}", duration(wait.as_secs_f64())));
                    wait *= 2;
                }
            }
        };
        let turn = || turns.store(turns.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        let next = || {
            turn();
            pieces.next().inspect(|_| turn())
        };
        beside(show, || print_all(std::iter::from_fn(next)))
    }
}

fn show(activity: &str, share: &Share, started: Instant, finished: &mpsc::Receiver<()>) {
    let on_terminal = !ProgressDrawTarget::stderr().is_hidden();
    let mut next_line = FIRST_WAIT;
    // Fresh memory makes the start slow, so the pace is taken from the later half of the work so far.
    let (mut history, mut part, mut part_started) = (vec![(0.0, 0.0)], String::new(), started);
    while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        if *share.part() != part {
            (history, part, part_started) = (vec![(0.0, share.done())], share.part().clone(), Instant::now());
        }
        let (elapsed, now, done) = (started.elapsed(), part_started.elapsed().as_secs_f64(), share.done());
        if history.last().is_some_and(|&(then, _)| now > then * 1.05) {
            history.push((now, done));
        }
        let (then, done_then) = history[history.partition_point(|&(then, _)| then <= now / 2.0) - 1];
        let left = match done - done_then {
            gained if gained > 0.0 => {
                format!("about {} left", duration(((1.0 - done) * (now - then) / gained).ceil()))
            }
            _ => "time left unknown".to_owned(),
        };
        if on_terminal && elapsed > MOMENT {
            let mut bar = bar();
            let bar = bar.get_or_insert_with(new_bar);
            bar.set_prefix(format!("{activity}{part}"));
            bar.set_message(left);
            bar.set_position((done * BAR_STEPS) as u64);
        } else if !on_terminal && elapsed > next_line {
            say(&format!("{activity}{part}: {:.0}%, {left}", (100.0 * done).floor()));
            next_line = elapsed + elapsed.min(LONGEST_WAIT);
        }
    }
    bar().take().inspect(ProgressBar::finish_and_clear);
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}%  {msg}")
        .expect("the template is valid");
    ProgressBar::new(BAR_STEPS as u64).with_style(style)
}
