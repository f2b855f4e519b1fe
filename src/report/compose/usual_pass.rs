//! Most answers to a schema pass with nothing to remark, and so get the same report but for one number. Copying that
//! report into another language takes longer than checking a small answer, so a binding can do it once.

use super::{Worded, complete, word_parts};
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::read::Text;
use crate::report::{Outcome, Report};

/// A report, or the word that it is the usual one.
#[derive(Clone, Debug)]
pub enum Checked {
    /// The report is [`Schema::usual_pass`](crate::Schema::usual_pass), with this as its [`Report::checked_nodes`].
    UsualPass(u64),
    /// Any other report.
    Other(Box<Report>),
}

/// The first report that passed with no note on its answer.
pub struct UsualPass {
    choice: Option<usize>,
    /// Before it was completed, which depends on nothing else.
    bare: Report,
    pub report: Report,
}

pub fn check_briefly(prepared: &Prepared, answer: Text) -> Checked {
    let mut worded = word_parts(prepared, answer, Unwrapping::of(prepared.options));
    if let Worded { parts, outcome: Ok(()), .. } = &mut worded
        && let [(label, bare)] = &mut parts[..]
        && bare.outcome == Outcome::Passed
        && bare.violations.is_empty()
        && bare.notes.is_empty()
    {
        let (choice, checked_nodes) = (label.choice, std::mem::take(&mut bare.checked_nodes));
        let usual = prepared.kept_words.usual_pass.get_or_init(|| {
            let parts = vec![(label.clone(), bare.clone())];
            let report = complete(prepared, Worded { text: "", parts, outcome: Ok(()), looks_inside: false });
            Box::new(UsualPass { choice, bare: bare.clone(), report })
        });
        if usual.choice == choice && usual.bare == *bare {
            return Checked::UsualPass(checked_nodes);
        }
        bare.checked_nodes = checked_nodes;
    }
    Checked::Other(Box::new(complete(prepared, worded)))
}
