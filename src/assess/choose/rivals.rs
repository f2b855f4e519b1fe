//! Finds the parts of a value that look more like the answer than the value itself does.
//!
//! Under a schema that names `label`, the record `{"text": …, "label": "pos", "output": {"label": "meh"}}` fits.
//! But the schema names a third of its keys, and all of the keys of `output`. So `output` is a *rival*.
//! If the schema names `text` and `output` as well, no part can have a larger share. But it still does not say what
//! `output` holds, and `{"label": "meh"}` does not fit it. That makes a rival too.
//!
//! A rival is a guess: it keeps the value from passing and is offered to the user, but is never checked unasked.

use std::cmp::Reverse;

use super::place::Place;
use super::record::{
    has_telling_key, innermost_output, is_bare_item, logged_output, output_beside_answers_keys,
    shares_only_bookkeeping,
};
use crate::limits;
use crate::read::answers::{Naming, is_response, may_be_response};
use crate::read::prose::{Find, find_values_guessing, opens_json_or_fence};
use crate::schema::{Compiled, Coverage, Outline, first_object};
use crate::text::json::{self, Kind, Paths, Range, Value};
use crate::validate::{self, Allowance, Problem, RawViolation};

const MOST_RIVALS: usize = 3;
/// Strings of JSON within strings of JSON are followed this deep, since each level reads its text again.
const MOST_ENCODINGS: usize = 6;
/// Telling a provider's response by its shape is slow, so only the first objects are asked. The answer inside
/// a later one is still found by its keys.
const MOST_SHAPE_TESTS: usize = 500;
/// So many parts of one answer are validated to see whether they are rivals, each up to so many violations.
const MOST_TRIALS: usize = 50;
const VIOLATIONS_PER_TRIAL: usize = 20;

#[derive(Clone)]
pub struct Rival {
    /// A value for the option `at`, from the value that was searched.
    pub path: String,
    pub range: Range,
    /// It is JSON text or a provider's response, which data seldom holds by chance.
    pub is_encoded: bool,
    naming: Naming,
    /// How much of it the schema names.
    share: Share,
    /// It is known not to fit the schema.
    fails: bool,
}

/// The part of a value's keys that the schema names, in billionths, so that even one key of millions is more than none.
type Share = u64;
const ALL: Share = 1_000_000_000;

fn share_of(Coverage { named, keys }: Coverage) -> Share {
    (ALL * named as u64).checked_div(keys as u64).unwrap_or(0)
}

/// The likeliest come first. Without a `schema`, as before one of several is chosen, no part counts as described.
pub fn rivals_in<'a>(whole: Value, outline: &Outline<'a>, schema: Option<&Compiled<'a>>) -> Vec<Rival> {
    // A list of a trace's spans or messages has no key of the schema's in its items.
    let is_list_of_answers = whole.is(Kind::Array)
        && !outline.kinds.has(Kind::Array)
        && (!outline.names_some() || whole.items().any(|item| has_telling_key(item, outline)));
    if is_list_of_answers || whole.is(Kind::String) && outline.kinds.has(Kind::String) {
        return Vec::new();
    }
    let mut search = Search { outline, schema, depth: 0, encodings: 0, shape_tests: 0, trials: 0 };
    let mut rivals = Rivals::within(whole);
    search.look_inside(whole, Naming::Neutral, &mut rivals);
    if is_bare_item(whole, outline) {
        rivals.best.retain(|rival| rival.is_encoded);
    }
    // An output that is prose, null or broken has no keys to go by. Only its name shows that the whole is a record.
    if rivals.best.iter().all(Rival::is_prompt_or_reference) {
        let may_be_record = outline.names_some() && !has_telling_key(whole, outline);
        if may_be_record && let Some(output) = logged_output(whole, outline) {
            rivals.add(innermost_output(output), Rival::new(Naming::Answer, 0));
        } else if let Some(output) = output_beside_answers_keys(whole, outline) {
            rivals.add(innermost_output(output), Rival::new(Naming::Neutral, 0));
        }
    }
    rivals.best
}

impl Rival {
    /// [`Rivals::add`] gives it its place.
    fn new(naming: Naming, share: Share) -> Rival {
        Rival { path: "$".into(), range: 0..0, is_encoded: false, naming, share, fails: false }
    }

    pub fn is_named_as_answer(&self) -> bool {
        self.naming.is_answer()
    }

    /// It stands under a name such as `prompt` or `expected`, or in a user's message.
    pub fn is_prompt_or_reference(&self) -> bool {
        self.naming == Naming::NotAnswer
    }

    /// Of two that are alike in all else, the one that fails comes first: a reference answer or an earlier attempt that
    /// fits must not stand in for it.
    fn rank(&self) -> Reverse<(Naming, bool, Share, Naming, bool)> {
        Reverse((self.naming.min(Naming::Answer), self.is_encoded, self.share, self.naming, self.fails))
    }
}

/// The likeliest rivals so far, with their paths from one value.
struct Rivals<'v> {
    root: Value<'v>,
    paths: Paths,
    best: Vec<Rival>,
}

impl<'v> Rivals<'v> {
    fn within(root: Value<'v>) -> Self {
        Rivals { root, paths: Paths::default(), best: Vec::new() }
    }

    /// The rival's path so far starts at `holder`, which is the rival itself or the string that it is written in.
    fn add(&mut self, holder: Value<'v>, rival: Rival) {
        let place = self.best.partition_point(|known| known.rank() <= rival.rank());
        if place == MOST_RIVALS {
            return;
        }
        let path = self.paths.find(self.root, holder).json_path() + &rival.path["$".len()..];
        if self.best.iter().all(|known| known.path != path) {
            self.best.insert(place, Rival { path, range: holder.range(), ..rival });
            self.best.truncate(MOST_RIVALS);
        }
    }
}

/// The value that is taken for the answer, and that a rival within it must beat.
struct Holder<'v> {
    value: Value<'v>,
    /// Absent if it is not even of the kind that the schema wants.
    share: Option<Share>,
    /// The schema names none of its keys, or only such as `id` and `name`, which any record has.
    lacks_telling_key: bool,
    /// No part can have a larger share: the schema names all of its keys, or names none and wants its kind of value.
    is_unbeatable: bool,
}

impl Holder<'_> {
    /// Whether it looks more like a log's record around this place than like an answer.
    fn is_record_around(&self, place: &Place) -> bool {
        self.lacks_telling_key || place.naming().is_answer()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The answer passes whether the part or the whole is meant.
    Fits,
    /// It has other keys or other nesting, and so may be another thing: the `arguments` of a call that has a `name`, say.
    OtherShape,
    /// It has the answer's shape, and breaks a rule.
    WrongValue,
}

struct Search<'s, 'a> {
    outline: &'s Outline<'a>,
    schema: Option<&'s Compiled<'a>>,
    depth: usize,
    encodings: usize,
    shape_tests: usize,
    trials: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    /// Takes the value for the answer, and looks for its rivals.
    fn look_inside<'v>(&mut self, value: Value<'v>, naming: Naming, rivals: &mut Rivals<'v>) {
        // `[{"generated_text": …}]` is a list, but no list of strings.
        let is_unwanted = |item: Value| item.is(Kind::Object) && !self.outline.item_kinds.has(Kind::Object);
        let share = self.share(value).filter(|_| !value.items().take(1).any(is_unwanted));
        let holder = Holder {
            value,
            share,
            lacks_telling_key: !has_telling_key(value, self.outline),
            is_unbeatable: if self.outline.names_some() { share == Some(ALL) } else { share.is_some() },
        };
        let place = Place::of_answer(naming);
        if value.is(Kind::String) {
            self.visit_text(value, &place, &holder, rivals);
        } else if holder.is_unbeatable {
            let (of_items, object) = (place.of_items(), first_object(value).1);
            let around = if value.is(Kind::Array) { &of_items } else { &place };
            for member in self.outline.unchecked_members(value) {
                let place = around.of_member(object, member.key);
                if member.value.is(Kind::String) || self.is_undescribed(member.value, &place) {
                    self.visit(member.value, &place, &holder, rivals);
                }
            }
        } else {
            self.visit_parts(value, &place, &holder, rivals);
        }
    }

    /// A value that the schema describes, as it does a tree's child, is the answer's own part and no rival.
    fn is_undescribed(&self, container: Value, place: &Place) -> bool {
        self.schema.is_none_or(|schema| !place.is_described(container, schema))
    }

    /// Nothing for a value of another kind than the schema wants.
    fn share(&self, value: Value) -> Option<Share> {
        let is_of_wanted_kind = value.is_container() && self.outline.kinds.has_some(value.kind());
        is_of_wanted_kind.then(|| share_of(self.outline.coverage(value)))
    }

    fn visit_parts<'v>(&mut self, value: Value<'v>, place: &Place, holder: &Holder, rivals: &mut Rivals<'v>) {
        if self.depth == limits::NESTING {
            return;
        }
        self.depth += 1;
        let of_items = place.of_items();
        for (key, part) in value.parts_that_may_hold_json() {
            match key {
                Some(key) => self.visit(part, &place.of_member(value, key), holder, rivals),
                None => self.visit(part, &of_items, holder, rivals),
            }
        }
        self.depth -= 1;
    }

    fn visit<'v>(&mut self, value: Value<'v>, place: &Place, holder: &Holder, rivals: &mut Rivals<'v>) {
        if value.is(Kind::String) {
            self.visit_text(value, place, holder, rivals);
        } else if !holder.is_unbeatable && self.is_stray_response(value, place) {
            rivals.add(value, Rival { is_encoded: true, ..Rival::new(place.naming(), ALL + 1) });
        } else if let Some(share) = self.share(value)
            && self.beats(value, share, place, holder)
            && self.is_undescribed(value, place)
            && let fit = self.fit_of(value, place)
            && (fit == Fit::WrongValue || !self.may_be_own_part(value, place, holder))
        {
            rivals.add(value, Rival { fails: fit != Fit::Fits, ..Rival::new(place.naming(), share) });
            self.look_inside(value, place.naming(), rivals);
        } else {
            self.visit_parts(value, place, holder, rivals);
        }
    }

    fn beats(&self, value: Value, share: Share, place: &Place, holder: &Holder) -> bool {
        match (self.outline.names_some(), holder.is_unbeatable) {
            // A record may have an empty list of its own, such as `"errors": []`.
            (false, false) => value.len() > 0 || place.naming().is_answer() || self.encodings > 0,
            (false, true) => place.naming().is_answer(),
            (true, true) => 2 * share >= ALL && !self.is_alike_by_chance(value, place, holder),
            // A model that adds keys of its own lowers its share, so where the holder looks like a record, one key will do.
            (true, false) => {
                share > holder.share.unwrap_or(0)
                    || share > 0 && has_telling_key(value, self.outline) && holder.is_record_around(place)
            }
        }
    }

    /// As `"employer": {"name": "Acme"}` is like the person around it.
    fn is_alike_by_chance(&self, part: Value, place: &Place, holder: &Holder) -> bool {
        shares_only_bookkeeping(part, self.outline) && !holder.is_record_around(place)
    }

    /// Such a part is a rival only if it has a wrong value.
    fn may_be_own_part(&self, part: Value, place: &Place, holder: &Holder) -> bool {
        holder.is_unbeatable || self.is_alike_by_chance(part, place, holder)
    }

    /// How the part would fare if it were the answer. One that is not validated is suspected only for its name.
    fn fit_of(&mut self, part: Value, place: &Place) -> Fit {
        self.trials += 1;
        let Some(schema) = self.schema.filter(|_| !part.is_open() && self.trials <= MOST_TRIALS) else {
            return if place.naming().is_answer() { Fit::WrongValue } else { Fit::Fits };
        };
        let steps = limits::record_step_budget(schema.source().range().len(), part.range().len());
        let found = validate::validate(schema, part, Allowance::of_steps(steps, VIOLATIONS_PER_TRIAL));
        let fit_by = |violation: &RawViolation| match violation.problem {
            _ if !self.outline.names_some() => Fit::WrongValue,
            Problem::UnwantedMember { .. } => Fit::OtherShape,
            Problem::Type(_) if violation.value.is_container() => Fit::OtherShape,
            _ if violation.value.id() == part.id() => Fit::OtherShape,
            _ => Fit::WrongValue,
        };
        found.violations.iter().map(fit_by).max().unwrap_or(Fit::Fits)
    }

    /// Whether this is a provider's response, in a place where the schema does not ask for one.
    fn is_stray_response(&mut self, value: Value, place: &Place) -> bool {
        if !may_be_response(value) || !self.is_undescribed(value, place) {
            return false;
        }
        self.shape_tests += 1;
        self.shape_tests <= MOST_SHAPE_TESTS && self.outline.names_some() && is_response(value)
    }

    /// Looks at the JSON that is written in a string: bare, in a fence or in prose.
    fn visit_text<'v>(&mut self, string: Value<'v>, place: &Place, holder: &Holder, rivals: &mut Rivals<'v>) {
        if self.encodings == MOST_ENCODINGS {
            return;
        }
        let text = string.to_text();
        let is_prose = !opens_json_or_fence(&text);
        // A string that is JSON for a string was encoded twice.
        let twice = Some(&*text).filter(|text| text.starts_with('"')).map(json::read);
        let readings: Box<dyn Iterator<Item = _>> = match twice.filter(|reading| reading.is_json()) {
            Some(reading) => Box::new([reading].into_iter()),
            // A bracket in prose proves nothing by its kind alone.
            None if is_prose && !self.outline.names_some() => return,
            // An answer's own prose may well quote some JSON.
            None if is_prose && holder.is_unbeatable && !place.naming().is_answer() => return,
            None => Box::new(find_values_guessing(&text).filter_map(|find| match find {
                Find::Value(reading) | Find::Broken(reading) | Find::Piece(reading) => Some(reading),
                _ => None,
            })),
        };
        self.encodings += 1;
        for (index, reading) in readings.enumerate() {
            let Some(value) =
                reading.partial().filter(|&value| !is_prose || !is_quoted_from(value, holder.value))
            else {
                continue;
            };
            let (mut inside, within) = (Rivals::within(value), place.within_string());
            // A script such as `echo '{"type": "module"}'`, in a value that has the schema's own keys, is no answer.
            if is_prose && self.is_alike_by_chance(value, place, holder) {
                self.visit_parts(value, &within, holder, &mut inside);
            } else {
                self.visit(value, &within, holder, &mut inside);
            }
            for mut rival in inside.best {
                // A path can go on only in a string's first value.
                if index > 0 || reading.value().is_none() {
                    rival.path = "$".into();
                }
                rivals.add(string, Rival { is_encoded: true, ..rival });
            }
        }
        self.encodings -= 1;
    }
}

/// Whether the object only repeats members of the holder, as a model's reasoning may repeat its answer.
fn is_quoted_from(object: Value, holder: Value) -> bool {
    const MOST_COMPARED_KEYS: usize = 64;
    let is_repeated = |name, value: Value| holder.get(name).is_some_and(|own| own.source() == value.source());
    object.is(Kind::Object)
        && holder.len() <= MOST_COMPARED_KEYS
        && object.members().all(|member| is_repeated(member.name(), member.value))
}
