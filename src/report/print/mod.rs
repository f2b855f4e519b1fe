//! Results as text for a terminal and as Markdown, and the exit codes that go with them.

pub(crate) mod counts;
mod exit;
pub(crate) mod markup;
pub(crate) mod terminal;

pub use exit::TROUBLE;
pub use terminal::Terminal;
