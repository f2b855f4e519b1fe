//! The array group.

use super::{Flow, Mode, Run};
use crate::gates::ajv::Oddity;
use crate::gates::ajv::evaluated::Record;
use crate::gates::ajv::javascript::{DeepEqual, is_integer};
use crate::gates::ajv::program::{FlagId, PlaceId, Rest};
use crate::gates::ajv::sentence::Reason;
use crate::json::{Value, twins};
use crate::schema::{Keyword, Types};

impl<'a: 'v, 'v> Run<'_, 'a, 'v> {
    /// Past the array's end the flag is read as it stands, and may skip the rest of the group.
    #[inline(never)]
    pub(super) fn prefix_items(
        &mut self,
        places: &[Option<PlaceId>],
        flag: FlagId,
        array: Value<'v>,
        mode: Mode,
    ) -> Flow {
        self.spend(places.len())?;
        let mut items = array.items();
        for place in places {
            match (*place, items.next()) {
                (None, _) => continue,
                (Some(place), Some(item)) => *self.flag(flag) = self.visit(place, item, mode)?,
                (Some(_), None) if *self.flag(flag) => {}
                (Some(_), None) => self.depart(Oddity::StaleFlag, array),
            }
            if !*self.flag(flag) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn items(&mut self, from: usize, place: PlaceId, array: Value<'v>, mode: Mode) -> Flow {
        self.spend(array.len())?;
        for item in array.items().skip(from) {
            if !self.visit(place, item, mode)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn contains(
        &mut self,
        place: Option<PlaceId>,
        (least, most): (f64, Option<f64>),
        flag: FlagId,
        array: Value<'v>,
        mode: Mode,
    ) -> Flow {
        self.spend(array.len())?;
        let before = self.count;
        let is_too_many = |count| most.is_some_and(|most| count > most);
        let mut count = if place.is_some() { 0.0 } else { array.len() as f64 };
        for (place, item) in place.into_iter().cycle().zip(array.items()) {
            if self.visit(place, item, Mode::Branch)? {
                count += 1.0;
                if is_too_many(count) || most.is_none() && count >= least {
                    break;
                }
            }
        }
        // The simplest form has no counter, only a flag, which an empty array leaves as it was.
        if place.is_some() && least == 1.0 && most.is_none() && array.len() == 0 {
            if *self.flag(flag) {
                self.depart(Oddity::StaleFlag, array);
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
    pub(super) fn unique_items(&mut self, types: Option<Types>, array: Value<'v>, mode: Mode) -> Flow {
        self.spend(array.range().len() / 2)?;
        let is_compared =
            |(_, item): &(usize, Value)| types.is_none_or(|types| types.admits(*item, is_integer));
        if !array.items().enumerate().all(|item| is_compared(&item)) {
            self.depart(Oddity::TypedUniqueItems, array);
        }
        let twins = twins::<DeepEqual>(array.items().enumerate().filter(is_compared));
        let named = match types {
            Some(_) => twins.max().map(|(earlier, later)| (later, earlier)),
            None => twins.last(),
        };
        named.map_or(Ok(true), |(j, i)| self.fail(Reason::Duplicates(j, i), array, mode))
    }

    #[inline(never)]
    pub(super) fn unevaluated_items(
        &mut self,
        record: &Record<'a>,
        rest: Rest,
        array: Value<'v>,
        mode: Mode,
    ) -> Flow {
        self.depart(Oddity::EvaluatedRecord, array);
        let count = match (self.read(record), rest) {
            (Record::Fixed(evaluated), _) => evaluated.count,
            // A cell that holds "all" holds `true`, which JavaScript compares as 1 and indexes as "true".
            (Record::All, _) if array.len() <= 1 => return Ok(true),
            (Record::All, Rest::Forbidden) => return self.fail(Reason::MoreThanTrueItems, array, mode),
            (Record::All, Rest::Checked(place)) => {
                return Ok(
                    self.visit_phantom(place, array, b"true", mode)? && self.items(2, place, array, mode)?
                );
            }
            // An unset cell compares as neither more nor less than the length.
            _ if matches!(record, Record::Cell(_)) => return Ok(true),
            _ => 0,
        };
        match rest {
            Rest::Forbidden => self.require(
                array.len() <= count,
                Reason::Limit(Keyword::UnevaluatedItems, count as f64),
                array,
                mode,
            ),
            Rest::Checked(place) => self.items(count, place, array, mode),
        }
    }
}
