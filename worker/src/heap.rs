//! The allocator, and how it gets more memory.

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::{NonNull, with_exposed_provenance_mut};

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 64 * 1024;
/// The memory grows by at least one part in so many.
const LEAST_GROWTH: usize = 8;

/// A check makes many small allocations, at which Talc is faster than the standard allocator.
#[global_allocator]
static ALLOCATOR: TalcSyncCell<Growth, WasmBinning> = TalcSyncCell::new_wasm(Growth { heap_end: None });

/// Each time that a large memory grows, V8 may collect the whole of JavaScript's garbage. Talc's own source grows it a
/// page at a time, so that many small allocations can spend most of their time there.
#[derive(Debug)]
struct Growth {
    heap_end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing itself.
unsafe impl Source for Growth {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // One page more has room for the allocator's own records.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE_BYTES) + 1;
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|&(before, _)| before != usize::MAX);
        let (before, pages) =
            grow(needed.max(memory_size::<0>() / LEAST_GROWTH)).or_else(|| grow(needed)).ok_or(())?;
        let start = with_exposed_provenance_mut::<u8>(before * PAGE_BYTES);
        // The last byte of a full memory has no address after it.
        let bytes = (pages * PAGE_BYTES).min(usize::MAX - start.addr());
        // SAFETY: the pages are new, so nothing else uses them, and `heap_end` is the end that Talc gave last.
        talc.source.heap_end = unsafe {
            match talc.source.heap_end.filter(|end| end.as_ptr() == start) {
                Some(end) => Some(talc.extend(end, start.wrapping_add(bytes))),
                None => talc.claim(start, bytes),
            }
        };
        talc.source.heap_end.map(drop).ok_or(())
    }
}
