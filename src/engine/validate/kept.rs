//! Which violations are kept when there is no room for all: the first in the text.
//!
//! The walk does not meet them in that order, since it finishes one rule before it starts the next. So it goes
//! on when the list is full, and passes over each value that lies beyond the last one kept.

use super::walk::{EndWalk, Flow, Mode, Walk};
use super::{Findings, Halt, Problem, RawViolation};
use crate::limits::Limit;
use crate::order::Order;
use crate::schema::{Compiled, Keyword, NodeId};
use crate::text::json::Value;

const STEPS_PER_SORTED_VIOLATION: usize = 8;

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    pub fn list(mut self, value: Value<'v>) -> Findings<'s, 'a, 'v> {
        let _ = self.visit(Compiled::ROOT, value, None);
        self.trim();
        let mut found = self.found;
        found.is_truncated = found.violations.len() > self.room;
        // If the steps ran out after the list was full, the answer is still known to be invalid. So that counts
        // as a list cut short, and not as a limit.
        if self.reported > self.room && matches!(found.halt, Some(Halt::Limit(Limit::Steps))) {
            (found.halt, found.is_truncated) = (None, true);
        }
        found.violations.truncate(self.room);
        found
    }

    #[cold]
    #[inline(never)]
    pub(super) fn keep(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: Problem<'s, 'a, 'v>,
    ) -> Flow {
        if value.index() >= self.horizon {
            return Ok(());
        }
        self.found.violations.push(RawViolation {
            value,
            node,
            keyword,
            problem,
            other_branches: Vec::new(),
        });
        if self.mode == Mode::List {
            self.reported += 1;
            self.trim_if_crowded()
        } else if self.found.violations.len() > self.room {
            Err(EndWalk)
        } else {
            Ok(())
        }
    }

    /// The list may grow to twice its room, so that the sorting is spread over many violations.
    pub(super) fn trim_if_crowded(&mut self) -> Flow {
        let count = self.found.violations.len();
        if self.mode != Mode::List || count / 2 <= self.room {
            return Ok(());
        }
        self.trim();
        self.spend(STEPS_PER_SORTED_VIOLATION * count)
    }

    /// Leaves one more than there is room for, which shows that there are more.
    fn trim(&mut self) {
        let violations = &mut self.found.violations;
        violations.order_by_key(RawViolation::identity);
        violations.dedup_by_key(|violation| violation.identity());
        if let Some(first_left_out) = violations.get(self.room) {
            self.horizon = self.horizon.min(first_left_out.value.index());
            violations.truncate(self.room + 1);
        }
    }
}
