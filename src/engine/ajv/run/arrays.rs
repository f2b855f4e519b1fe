//! Runs the keywords for arrays, in Ajv's order.

use super::{ErrorMode, HASHED_BYTES_PER_STEP, Interpreter, Passed};
use crate::ajv::Oddity;
use crate::ajv::evaluated::Coverage;
use crate::ajv::javascript::{DeepEqual, is_integer};
use crate::ajv::program::{FlagId, Rest, SectionId};
use crate::ajv::sentence::Reason;
use crate::schema::{Keyword, Types};
use crate::text::json::{Value, twins};

impl<'a: 'v, 'v> Interpreter<'_, 'a, 'v> {
    /// Past the array's end the flag is read as it stands, and may skip the rest of the group.
    #[inline(never)]
    pub(super) fn prefix_items(
        &mut self,
        sections: &[Option<SectionId>],
        flag: FlagId,
        array: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.spend(sections.len())?;
        let mut items = array.items();
        for section in sections {
            match (*section, items.next()) {
                (None, _) => continue,
                (Some(section), Some(item)) => *self.flag(flag) = self.visit(section, item, mode)?,
                (Some(_), None) if *self.flag(flag) => {}
                (Some(_), None) => self.note_oddity(Oddity::StaleFlag, array),
            }
            if !*self.flag(flag) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn items(
        &mut self,
        from: usize,
        section: SectionId,
        array: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.spend(array.len())?;
        for item in array.items().skip(from) {
            if !self.visit(section, item, mode)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn contains(
        &mut self,
        section: Option<SectionId>,
        (least, most): (f64, Option<f64>),
        flag: FlagId,
        array: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.spend(array.len())?;
        let before = self.count;
        let is_too_many = |count| most.is_some_and(|most| count > most);
        let mut count = 0.0;
        if let Some(section) = section {
            for item in array.items() {
                if self.visit(section, item, ErrorMode::Branch)? {
                    count += 1.0;
                    if is_too_many(count) || most.is_none() && count >= least {
                        break;
                    }
                }
            }
        } else {
            count = array.len() as f64;
        }
        // The simplest form has no counter, only a flag, which an empty array leaves as it was.
        if section.is_some() && least == 1.0 && most.is_none() && array.len() == 0 {
            if *self.flag(flag) {
                self.note_oddity(Oddity::StaleFlag, array);
            }
        } else {
            *self.flag(flag) = count >= least && !is_too_many(count);
        }
        if !*self.flag(flag) {
            return self.fail(Reason::Contains(least, most), array, mode);
        }
        self.reset(before);
        Ok(true)
    }

    /// Ajv searches from the end: for a later twin among scalars of known types, else for an earlier one.
    #[inline(never)]
    pub(super) fn unique_items(&mut self, types: Option<Types>, array: Value<'v>, mode: ErrorMode) -> Passed {
        self.spend(array.range().len() / HASHED_BYTES_PER_STEP)?;
        let is_compared =
            |(_, item): &(usize, Value)| types.is_none_or(|types| types.admits(*item, is_integer));
        if !array.items().enumerate().all(|item| is_compared(&item)) {
            self.note_oddity(Oddity::TypedUniqueItems, array);
        }
        let twins = twins::<DeepEqual>(array.items().enumerate().filter(is_compared));
        let named = match types {
            Some(_) => twins.max().map(|(earlier, later)| (later, earlier)),
            None => twins.last(),
        };
        match named {
            Some((first, second)) => self.fail(Reason::Duplicates(first, second), array, mode),
            None => Ok(true),
        }
    }

    #[inline(never)]
    pub(super) fn unevaluated_items(
        &mut self,
        coverage: &Coverage<'a>,
        rest: Rest,
        array: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.note_oddity(Oddity::EvaluatedRecord, array);
        let count = match (self.read(coverage), rest) {
            (Coverage::Fixed(evaluated), _) => evaluated.count,
            // Ajv keeps "all" in a cell as `true`. JavaScript compares that as 1, indexes it as "true", and counts on to 2.
            (Coverage::All, _) if array.len() <= 1 => return Ok(true),
            (Coverage::All, Rest::Forbidden) => return self.fail(Reason::MoreThanTrueItems, array, mode),
            (Coverage::All, Rest::Checked(section)) => {
                return Ok(self.visit_phantom(section, array, b"true", mode)?
                    && self.items(2, section, array, mode)?);
            }
            // An unset cell compares as neither more nor less than the length.
            _ if matches!(coverage, Coverage::Cell(_)) => return Ok(true),
            _ => 0,
        };
        match rest {
            Rest::Forbidden => self.require(
                array.len() <= count,
                Reason::Limit(Keyword::UnevaluatedItems, count as f64),
                array,
                mode,
            ),
            Rest::Checked(section) => self.items(count, section, array, mode),
        }
    }
}
