//! `not`, the unions and `if`.

use super::{Flow, Mode, Run};
use crate::gates::ajv::program::{Child, Conditional, PlaceId};
use crate::gates::ajv::sentence::Reason;
use crate::json::Value;
use crate::schema::Keyword;

impl<'a: 'v, 'v> Run<'_, 'a, 'v> {
    #[inline(never)]
    pub(super) fn not(&mut self, place: PlaceId, value: Value<'v>, mode: Mode) -> Flow {
        let matches = self.quietly(place, value)?;
        self.require(!matches, Reason::Plain(Keyword::Not), value, mode)
    }

    #[inline(never)]
    pub(super) fn any_of(
        &mut self,
        branches: &[Child<'a>],
        may_stop: bool,
        value: Value<'v>,
        mode: Mode,
    ) -> Flow {
        let before = self.count;
        let mut passed = false;
        for branch in branches {
            let branch_passed = self.visit(branch.place, value, Mode::Branch)?;
            passed |= self.merge_if(branch_passed, &branch.on_pass)?;
            if passed && may_stop {
                break;
            }
        }
        self.close_union(passed, before, Keyword::AnyOf, value, mode)
    }

    #[inline(never)]
    pub(super) fn one_of(&mut self, branches: &[Child<'a>], value: Value<'v>, mode: Mode) -> Flow {
        let before = self.count;
        let mut passes = 0;
        for branch in branches {
            let passed = self.visit(branch.place, value, Mode::Branch)?;
            passes += usize::from(passed);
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
        mode: Mode,
    ) -> Flow {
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
        mode: Mode,
    ) -> Flow {
        let holds = self.quietly(conditional.condition.place, value)?;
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
    pub(super) fn child(&mut self, child: &Child<'a>, value: Value<'v>, mode: Mode) -> Flow {
        let passed = self.visit(child.place, value, mode)?;
        self.merge_if(passed, &child.on_pass)
    }

    fn quietly(&mut self, place: PlaceId, value: Value<'v>) -> Flow {
        let before = self.count;
        self.visit(place, value, Mode::Branch).inspect(|_| self.reset(before))
    }
}
