//! The exit code of a command.

use crate::report::Outcome;

/// The exit code when there is no result to give, as after a mistaken flag or a file that cannot be read.
pub const TROUBLE: u8 = 2;

impl Outcome {
    /// 0 for a pass, 1 for a failure, and 2 if Misfit could not tell.
    ///
    /// For several outcomes, give the code of their `max`: one failure settles that not all pass.
    pub fn exit_code(self) -> u8 {
        match self {
            Outcome::Passed => 0,
            Outcome::Failed => 1,
            Outcome::Unchecked => TROUBLE,
        }
    }
}
