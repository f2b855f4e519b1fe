//! Finds the value in an answer that a location such as `("pets", 0, "Dog", "age")` stands for.

use hashbrown::HashSet;

use super::{MESSAGE_CHARACTERS, PlacedError, Step, ValidationError};
use crate::gates::parse::{LocationPart, one_line, pointer};
use crate::gates::{Objection, pydantic};
use crate::phrases::{clip, quoted};
use crate::text::json::{Kind, Paths, Value};

/// How many ways to read one location are followed. Only an answer that repeats a key at every level has more.
const MOST_ROUTES: usize = 16;

/// One way to read the start of a location.
struct Route<'v> {
    value: Value<'v>,
    /// The positions of the steps that were read as keys or indices. The others were read as labels.
    taken: Vec<usize>,
    /// The value at the first label, and that label's position.
    first_label: Option<(Value<'v>, usize)>,
}

impl ValidationError {
    pub(super) fn place<'v>(&self, root: Option<Value<'v>>, paths: &mut Paths) -> PlacedError<'v> {
        let (steps, missing) = match self.location.split_last() {
            Some((last, steps)) if is_about_missing_key(&self.code) => (steps, Some(last)),
            _ => (&self.location[..], None),
        };
        let route = root.and_then(|root| self.likeliest_route(root, steps, paths));
        let taken = route.iter().flat_map(|route| &route.taken).map(|&position| &steps[position]);
        let place = pydantic::place(&Vec::from_iter(self.location.iter().map(Step::as_part)));

        let message = clip(&self.message, MESSAGE_CHARACTERS);
        PlacedError {
            objection: Objection {
                value: route.as_ref().map(|route| route.value),
                instance_path: pointer(&Vec::from_iter(taken.chain(missing).map(Step::as_part))),
                code: self.code.clone().into(),
                printed: one_line(&place, &message, &format!("type={}", self.code)),
                message,
            },
            missing: missing.map(Step::token),
            option: route
                .and_then(|route| route.first_label)
                .map(|(union, label)| (union.index(), steps[label].token())),
        }
    }

    /// The label of a union's option looks like a key, and may equal one: for `{"type": "text", "text": 1}` the
    /// location is `text.text`. So each step is read both ways. The deepest value wins, or the deepest object if the
    /// error is about one.
    fn likeliest_route<'v>(&self, root: Value<'v>, steps: &[Step], paths: &mut Paths) -> Option<Route<'v>> {
        let mut routes = vec![Route { value: root, taken: Vec::new(), first_label: None }];
        for (position, step) in steps.iter().enumerate() {
            let token = step.token();
            let deeper = Vec::from_iter(routes.iter().filter_map(|route| {
                let value = paths.child(route.value, &token)?;
                Some(Route { value, taken: [&route.taken[..], &[position]].concat(), ..*route })
            }));
            for route in &mut routes {
                route.first_label.get_or_insert((route.value, position));
            }
            let mut seen = HashSet::new();
            let distinct = deeper.into_iter().chain(routes).filter(|route| seen.insert(route.value.index()));
            routes = distinct.take(MOST_ROUTES).collect();
        }
        // Of equals, the first is the one that took the latest step as a key.
        let rank = |route: &Route| (self.is_about_object && route.value.is(Kind::Object), route.taken.len());
        routes.into_iter().rev().max_by_key(rank)
    }
}

/// Models, dataclasses and named tuples each have their own code.
fn is_about_missing_key(code: &str) -> bool {
    code == "missing" || code.starts_with("missing_") && code.ends_with("argument")
}

impl PlacedError<'_> {
    /// Pydantic's message, with the key that its location would have shown.
    pub fn sentence(&self) -> String {
        match &self.missing {
            Some(name) => format!("{}: {}", self.objection.message, quoted(name.as_bytes())),
            None => self.objection.message.clone(),
        }
    }
}

impl Step {
    fn as_part(&self) -> LocationPart<'_> {
        match self {
            Step::Name(name) => LocationPart::Key(name.into()),
            Step::Index(index) => LocationPart::Index(*index),
        }
    }

    fn token(&self) -> String {
        match self {
            Step::Name(name) => name.clone(),
            Step::Index(index) => index.to_string(),
        }
    }
}
