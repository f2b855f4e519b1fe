//! Results as text for a terminal and as Markdown, and the exit codes that go with them.
//!
//! [`Printer`] and [`markdown()`] word a report. [`Command`] gives all that `misfit` prints.

pub(crate) mod counts;
mod exit;
mod frame;
mod markdown;
pub(crate) mod markup;
pub(crate) mod phrases;
pub(crate) mod providers;
pub(crate) mod terminal;
mod text;

pub use crate::api::{Command, NamedText, Printed, Task};
pub use exit::TROUBLE;
pub use frame::Source;
pub use markdown::markdown;
pub(crate) use markdown::providers_markdown;
pub use terminal::Terminal;
pub use text::Printer;
