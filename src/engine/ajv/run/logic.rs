//! `not`, the unions and `if`.

use super::{ErrorMode, Interpreter, Passed};
use crate::ajv::program::{Conditional, SectionId, Subsection};
use crate::ajv::sentence::Reason;
use crate::schema::Keyword;
use crate::text::json::Value;

impl<'a: 'v, 'v> Interpreter<'_, 'a, 'v> {
    #[inline(never)]
    pub(super) fn not(&mut self, section: SectionId, value: Value<'v>, mode: ErrorMode) -> Passed {
        let matches = self.quietly(section, value)?;
        self.require(!matches, Reason::Plain(Keyword::Not), value, mode)
    }

    #[inline(never)]
    pub(super) fn any_of(
        &mut self,
        branches: &[Subsection<'a>],
        may_stop: bool,
        value: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let before = self.count;
        let mut passed = false;
        for branch in branches {
            let branch_passed = self.visit(branch.section, value, ErrorMode::Branch)?;
            passed |= self.merge_if(branch_passed, &branch.on_pass)?;
            if passed && may_stop {
                break;
            }
        }
        self.close_union(passed, before, Keyword::AnyOf, value, mode)
    }

    #[inline(never)]
    pub(super) fn one_of(
        &mut self,
        branches: &[Subsection<'a>],
        value: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let before = self.count;
        let mut passes = 0;
        for branch in branches {
            let passed = self.visit(branch.section, value, ErrorMode::Branch)?;
            if passed {
                passes += 1;
            }
            if passes == 2 {
                break;
            }
            self.merge_if(passed, &branch.on_pass)?;
        }
        self.close_union(passes == 1, before, Keyword::OneOf, value, mode)
    }

    fn close_union(
        &mut self,
        passed: bool,
        before: usize,
        keyword: Keyword,
        value: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        if !passed {
            return self.append(Reason::Plain(keyword), value, mode);
        }
        self.reset(before);
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn conditional(
        &mut self,
        conditional: &Conditional<'a>,
        value: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let holds = self.quietly(conditional.condition.section, value)?;
        self.merge_if(true, &conditional.condition.on_pass)?;
        let (keyword, clause) =
            if holds { (Keyword::Then, &conditional.then) } else { (Keyword::Else, &conditional.otherwise) };
        match clause {
            Some(clause) if !self.child(clause, value, mode)? => {
                self.append(Reason::Clause(keyword), value, mode)
            }
            _ => Ok(true),
        }
    }

    #[inline(never)]
    pub(super) fn child(&mut self, child: &Subsection<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        let passed = self.visit(child.section, value, mode)?;
        self.merge_if(passed, &child.on_pass)
    }

    /// Whether the value passes, leaving no error behind.
    fn quietly(&mut self, section: SectionId, value: Value<'v>) -> Passed {
        let before = self.count;
        let passed = self.visit(section, value, ErrorMode::Branch)?;
        self.reset(before);
        Ok(passed)
    }
}
