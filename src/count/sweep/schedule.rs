//! Hands blocks to threads as their buffers arrive, the least block first.
//!
//! Ascending order keeps few buffers alive, and a dry run tells how many. A thread may run ahead
//! of the least unfinished block only while the extra buffers cover what it writes, so memory is
//! bounded however the threads interleave. A buffer has one owner at a time, and needs no lock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::slice::ChunksExactMut;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{hint, thread};

use rustc_hash::FxHashMap;

use super::blocks::{Address, Blocks};
use super::buffers::Buffer;

/// A written buffer, on its way to the block that reads it.
pub struct Parcel<'a> {
    pub address: Address,
    pub buffer: Buffer<'a>,
}

/// A block in the hands of a thread.
#[derive(Default)]
pub struct Task<'a> {
    pub block: Option<u64>,
    pub inputs: Vec<Parcel<'a>>,
    pub addresses: Vec<Address>,
    /// One for each address.
    pub outputs: Vec<Buffer<'a>>,
    /// The number of outer sets that the block stands for.
    pub weight: usize,
    images: Vec<u64>,
}

struct Mailbox<'a> {
    missing_sources: u64,
    parcels: Vec<Parcel<'a>>,
}

struct Started {
    block: u64,
    outputs: usize,
    finished: bool,
}

struct State<'a> {
    mailboxes: FxHashMap<u64, Mailbox<'a>>,
    ready: BinaryHeap<Reverse<u64>>,
    /// The started blocks from the least unfinished one up.
    started: Vec<Started>,
    /// The last one freed is used first, while it is still in the cache.
    free: Vec<&'a mut [u8]>,
    untouched: ChunksExactMut<'a, u8>,
    work_done: u64,
    stopped: bool,
}

pub struct Schedule<'a> {
    blocks: &'a Blocks<'a>,
    extra_buffers: usize,
    state: Mutex<State<'a>>,
}

impl<'a> Schedule<'a> {
    /// `buffers` must hold the dry run's peak and `extra_buffers` more.
    pub fn new(blocks: &'a Blocks<'a>, buffers: ChunksExactMut<'a, u8>, extra_buffers: usize) -> Self {
        let state = State {
            mailboxes: FxHashMap::default(),
            ready: BinaryHeap::from([Reverse(0)]),
            started: vec![],
            free: vec![],
            untouched: buffers,
            work_done: 0,
            stopped: false,
        };
        Self { blocks, extra_buffers, state: Mutex::new(state) }
    }

    /// Hands in the finished `task` and refills it. Returns the work done so far by all threads,
    /// or `None` if there is nothing left to do.
    pub fn next(&self, task: &mut Task<'a>) -> Option<u64> {
        let mut state = self.lock();
        if let Some(block) = task.block.take() {
            self.finish(&mut state, block, task);
        }
        for attempt in 0.. {
            if state.stopped || state.ready.is_empty() && state.started.iter().all(|block| block.finished) {
                return None;
            }
            if self.start(&mut state, task) {
                break;
            }
            // A block takes microseconds, which is less than it takes to wake a sleeping thread.
            drop(state);
            match attempt {
                ..500 => thread::yield_now(),
                _ => thread::sleep(Duration::from_micros(200)),
            }
            state = self.lock();
        }
        Some(state.work_done)
    }

    /// Makes every thread's next call of `next` return `None`.
    pub fn stop(&self) {
        self.lock().stopped = true;
    }

    /// The work of the finished blocks.
    pub fn work_done(&self) -> u64 {
        self.lock().work_done
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        for _ in 0..200 {
            match self.state.try_lock() {
                Ok(state) => return state,
                Err(_) => hint::spin_loop(),
            }
        }
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(&self, state: &mut State<'a>, block: u64, task: &mut Task<'a>) {
        state.free.extend(task.inputs.drain(..).map(|parcel| parcel.buffer.values));
        for (&address, buffer) in task.addresses.iter().zip(task.outputs.drain(..)) {
            let mailbox = state.mailboxes.entry(address.block).or_insert_with(|| Mailbox {
                missing_sources: self.blocks.sources(address.block),
                parcels: vec![],
            });
            // Most mailboxes wait long with one or two parcels, so spare room would outweigh small buffers.
            mailbox.parcels.reserve_exact(1);
            mailbox.parcels.push(Parcel { address, buffer });
            mailbox.missing_sources &= !address.sources;
            if mailbox.missing_sources == 0 {
                state.ready.push(Reverse(address.block));
            }
        }
        for started in &mut state.started {
            started.finished |= started.block == block;
        }
        state.work_done += self.blocks.work(block);
    }

    fn start(&self, state: &mut State<'a>, task: &mut Task<'a>) -> bool {
        let Some(&Reverse(block)) = state.ready.peek() else { return false };
        let running = state.started.iter().filter(|started| !started.finished);
        let least = running.fold(block, |least, started| least.min(started.block));
        state.started.retain(|started| started.block >= least);
        let ahead = state.started.iter().filter(|started| started.block > least);
        let borrowed: usize = ahead.map(|started| started.outputs).sum();
        if block > least && borrowed + self.blocks.max_outputs(block) > self.extra_buffers {
            return false;
        }
        state.ready.pop();
        task.block = Some(block);
        task.weight = self.blocks.outputs(block, &mut task.images, &mut task.addresses);
        task.inputs = state.mailboxes.remove(&block).map(|mailbox| mailbox.parcels).unwrap_or_default();
        for _ in &task.addresses {
            let buffer = state.free.pop().or_else(|| state.untouched.next());
            let values = buffer.expect("the dry run and the extra buffers cover every order");
            task.outputs.push(Buffer { values, upper: vec![] });
        }
        state.started.push(Started { block, outputs: task.outputs.len(), finished: false });
        true
    }
}
