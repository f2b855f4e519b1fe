#![no_main]

mod cost;
mod exercise;

libfuzzer_sys::fuzz_target!(init: cost::assert_that_each_flag_can_fire(), |input: &[u8]| {
    if let Some(excess) = cost::excess(|| exercise::exercise(input)) {
        panic!("{} bytes of input took {excess:?}", input.len());
    }
});
