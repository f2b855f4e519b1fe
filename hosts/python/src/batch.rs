//! Shares a log among threads. The calling thread reads it, cuts it into blocks of whole records, and adds up their
//! tallies in the order of the log. So the summary is the same however many threads there are.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use misfit::Schema;
use misfit::batch::{BLOCK_BYTES, Order, Survey, Tally};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator};

use crate::results::to_json;
use crate::supervisor::{Interruption, SIGNAL_INTERVAL, Watch, check_signals};

/// With a second block waiting, a thread is never idle.
const BLOCKS_PER_THREAD: usize = 2;
/// With less, the core would move to a larger stack for each block.
const STACK_BYTES: usize = 8 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct Batch<'s> {
    pub schema: &'s Schema,
    /// For each record.
    pub timeout: Option<Duration>,
    pub has_validator: bool,
    pub on_progress: Option<Py<PyAny>>,
    pub on_failures: Option<Py<PyAny>>,
}

struct Block {
    bytes: Vec<u8>,
    order: Order,
}

type Tallied = Result<Tally, Interruption>;

impl Batch<'_> {
    /// Gives the summary as JSON. The GIL must have been released.
    pub fn run(&self, pieces: Py<PyIterator>) -> PyResult<String> {
        let mut feed = Feed { pieces, held: Vec::new(), start: 0, offset: 0, has_ended: false };
        let (mut summary, mut order) = self.survey(&mut feed)?.begin();
        order.lists_failures = self.on_failures.is_some();
        // A class needs the GIL, so more threads would only queue for it. Its validators may also expect the
        // caller's thread, as a database connection or a context variable does.
        let is_shared = !self.has_validator && !feed.take(BLOCK_BYTES)?.1;
        let mut blocks = Blocks { feed, next: order };
        let mut next_progress = Instant::now();
        let mut add = |mut tally: Tally| {
            let (failures, is_due) = (std::mem::take(&mut tally.failures), Instant::now() >= next_progress);
            summary.add(tally);
            tell(self.on_failures.as_ref().filter(|_| !failures.is_empty()), || to_json(&failures))?;
            if is_due {
                tell(self.on_progress.as_ref(), || to_json(&summary.without_cases()))?;
                next_progress = Instant::now() + PROGRESS_INTERVAL;
            }
            check_signals()
        };
        if is_shared {
            self.tally_in_threads(&mut blocks, &mut add)?;
        } else {
            while let Some(block) = blocks.next()? {
                add(self.tally(block, None)?)?;
            }
        }
        summary.finish();
        tell(self.on_progress.as_ref(), || to_json(&summary.without_cases()))?;
        Ok(to_json(&summary))
    }

    /// The core says how much of the log it needs to see, which is more where records are long.
    fn survey(&self, feed: &mut Feed) -> PyResult<Survey> {
        let mut size = BLOCK_BYTES + 1;
        loop {
            let (start, is_whole) = feed.take(size)?;
            let survey = match Watch::new(self.timeout).over(|| self.schema.survey(start)) {
                // One slow record must not cost the whole run. It is counted as stopped when its turn comes.
                Err(Interruption::Stopped(_)) => {
                    let mut watch = Watch::new(None);
                    watch.skips_backtracking = true;
                    watch.over(|| self.schema.survey(start))?
                }
                finished => finished?,
            };
            if is_whole || survey.needs <= size {
                return Ok(survey);
            }
            size = survey.needs;
        }
    }

    fn tally(&self, Block { bytes, order }: Block, is_abandoned: Option<Arc<AtomicBool>>) -> Tallied {
        let mut watch = Watch::new(self.timeout);
        watch.is_abandoned = is_abandoned;
        watch.over(|| self.schema.tally(&bytes, order))
    }

    fn tally_in_threads(
        &self,
        blocks: &mut Blocks,
        add: &mut dyn FnMut(Tally) -> PyResult<()>,
    ) -> PyResult<()> {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let (jobs, queue) = mpsc::channel::<(Block, Sender<Tallied>)>();
        let (queue, is_abandoned) = (Mutex::new(queue), Arc::new(AtomicBool::new(false)));
        let next_job = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
        let work = || {
            while let Ok((block, reply)) = next_job() {
                // Nobody listens once the batch has ended.
                _ = reply.send(self.tally(block, Some(is_abandoned.clone())));
            }
        };
        thread::scope(|scope| {
            // It owns `jobs`, so the threads end when it returns.
            let hand_out = || {
                let (jobs, mut pending) = (jobs, VecDeque::new());
                for _ in 0..threads {
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
                }
                while let Some(block) = blocks.next()? {
                    let (reply, tallied) = mpsc::channel();
                    _ = jobs.send((block, reply));
                    pending.push_back(tallied);
                    if pending.len() > BLOCKS_PER_THREAD * threads
                        && let Some(oldest) = pending.pop_front()
                    {
                        add(wait_for(&oldest)?)?;
                    }
                }
                pending.iter().try_for_each(|tallied| add(wait_for(tallied)?))
            };
            let result = hand_out();
            is_abandoned.store(true, Relaxed);
            result
        })
    }
}

fn wait_for(tallied: &Receiver<Tallied>) -> PyResult<Tally> {
    loop {
        match tallied.recv_timeout(SIGNAL_INTERVAL) {
            Ok(tally) => return Ok(tally?),
            Err(RecvTimeoutError::Timeout) => check_signals()?,
            Err(RecvTimeoutError::Disconnected) => return Err(Interruption::Abandoned.into()),
        }
    }
}

fn tell(callback: Option<&Py<PyAny>>, json: impl FnOnce() -> String) -> PyResult<()> {
    let Some(callback) = callback else { return Ok(()) };
    let json = json();
    Python::attach(|py| callback.call1(py, (json,)).map(drop))
}

/// The blocks of a log, in order.
struct Blocks {
    feed: Feed,
    /// Its `is_last` says that the last block has been given.
    next: Order,
}

impl Blocks {
    fn next(&mut self) -> PyResult<Option<Block>> {
        if self.next.is_last {
            return Ok(None);
        }
        self.feed.move_to(self.next.cursor.offset);
        let mut size = BLOCK_BYTES;
        loop {
            let (bytes, is_last) = self.feed.take(size)?;
            let after = self.next.cursor.after(bytes, is_last);
            if is_last || after.offset > self.next.cursor.offset {
                self.next.is_last = is_last;
                let block = Block { bytes: bytes.to_vec(), order: self.next.clone() };
                self.next.cursor = after;
                return Ok(Some(block));
            }
            // There is no whole record yet. Doubling keeps the work on a long one linear.
            size *= 2;
        }
    }
}

/// The bytes of a log that have been read and not yet handed out.
struct Feed {
    pieces: Py<PyIterator>,
    held: Vec<u8>,
    /// Where the bytes that are still needed start, in `held` and in the log.
    start: usize,
    offset: u64,
    has_ended: bool,
}

impl Feed {
    /// The next bytes, which stay in the feed, and whether the log ends with them.
    fn take(&mut self, size: usize) -> PyResult<(&[u8], bool)> {
        while self.held.len() - self.start <= size && !self.has_ended {
            self.held.drain(..std::mem::take(&mut self.start));
            Python::attach(|py| {
                match self.pieces.bind(py).clone().next() {
                    Some(piece) => self.held.extend(piece?.cast::<PyBytes>()?.as_bytes()),
                    None => self.has_ended = true,
                }
                py.check_signals()
            })?;
        }
        let rest = &self.held[self.start..];
        Ok((&rest[..rest.len().min(size)], rest.len() <= size))
    }

    fn move_to(&mut self, offset: u64) {
        self.start += (offset - self.offset) as usize;
        self.offset = offset;
    }
}
