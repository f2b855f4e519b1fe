pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    work()
}
