//! Flags work that is out of proportion to its input.
//!
//! The bars are far above what an input of the fuzzer's size usually takes. One that runs into a limit has spent a whole
//! budget on the way, and may take [`AT_A_LIMIT`] times as much.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::exercise::Work;

const AT_A_LIMIT: u32 = 30;

#[derive(Debug)]
#[expect(dead_code, reason = "the amounts are only printed")]
pub enum Excess {
    /// The most that was in use at once.
    Memory { bytes: u64 },
    /// Unlike time, this count is the same on every machine.
    Allocations(u64),
    /// On this thread's own clock, which other programs' work does not advance.
    Time(Duration),
}

fn most_memory(input_bytes: usize) -> u64 {
    (16 << 20) + 8192 * input_bytes as u64
}

fn most_allocations(input_bytes: usize) -> u64 {
    500_000 + 1000 * input_bytes as u64
}

fn most_time(input_bytes: usize) -> Duration {
    Duration::from_millis(500 + input_bytes as u64)
}

pub fn excess(run: impl FnOnce() -> Work) -> Option<Excess> {
    let (start, mut work) = (ThreadTime::now(), Work::default());
    let heap = allocation_counter::measure(|| work = run());
    let time = start.elapsed();
    let (input_bytes, factor) = (work.bytes, if work.may_be_at_limit { AT_A_LIMIT } else { 1 });
    if heap.bytes_max > u64::from(factor) * most_memory(input_bytes) {
        Some(Excess::Memory { bytes: heap.bytes_max })
    } else if heap.count_total > u64::from(factor) * most_allocations(input_bytes) {
        Some(Excess::Allocations(heap.count_total))
    } else {
        (time > factor * most_time(input_bytes)).then_some(Excess::Time(time))
    }
}

/// A run that finds nothing says something only if the meters work.
pub fn assert_that_each_flag_can_fire() {
    let hoard = || drop(black_box(vec![0u8; most_memory(0) as usize + 1]));
    let churn = || (0..=most_allocations(0)).for_each(|number| drop(black_box(Box::new(number))));
    let spin = || {
        let start = ThreadTime::now();
        while start.elapsed() <= most_time(0) {}
    };
    let flag = |work: &dyn Fn()| {
        excess(|| {
            work();
            Work::default()
        })
    };
    assert!(matches!(flag(&hoard), Some(Excess::Memory { .. })));
    assert!(matches!(flag(&churn), Some(Excess::Allocations(_))));
    assert!(matches!(flag(&spin), Some(Excess::Time(_))));
    assert!(flag(&|| ()).is_none());
}
