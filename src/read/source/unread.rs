//! The places in the code that Misfit could not read, or cannot run.

use hashbrown::HashMap;

use crate::text::json::{Range, Value};
use crate::text::tree::Json;

#[derive(Clone)]
pub struct Unread {
    /// Completes "Fits, but …", as in "the validator `whole_pairs` was not run".
    pub finding: String,
    pub range: Range,
    pub reach: Reach,
    /// The file that would supply it, such as `places.py`.
    pub missing_file: Option<String>,
    /// The JSON Schema may lack something because of it, as it lacks an imported type. A validator is never printed.
    pub is_gap_in_schema: bool,
}

/// What the unread code could do to a value of its subschema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It can only refuse more: a validator that runs afterwards, an unknown bound, or an unknown type.
    MayRefuse,
    /// It may also mend a value before the subschema sees it, so not even a refusal is certain.
    MayConvert,
    /// It changes only what is printed, as a computed description does.
    Nothing,
}

/// The unread places of one definition.
#[derive(Default)]
pub struct UnreadPlaces {
    pub(super) list: Vec<Unread>,
    /// By where each starts, and its finding. A place in an alias is met again at each use.
    indexes: HashMap<(usize, String), usize>,
}

/// The facts whose value is a list of indexes into the list.
const MAY_REFUSE: &str = "unreadMayRefuse";
const MAY_CONVERT: &str = "unreadMayConvert";

impl Unread {
    pub fn new(reach: Reach, finding: String, range: Range) -> Unread {
        Unread { finding, range, reach, missing_file: None, is_gap_in_schema: true }
    }

    /// For what happens only when the code runs, and leaves the JSON Schema as it is.
    pub fn at_run_time(reach: Reach, finding: String, range: Range) -> Unread {
        Unread { is_gap_in_schema: false, ..Unread::new(reach, finding, range) }
    }

    /// The first unread place that a subschema of `checked` is marked with, as its index and its reach.
    pub fn of_subschema(subschema: Value) -> Option<(usize, Reach)> {
        Unread::all_of_subschema(subschema).next()
    }

    /// Those that may convert a value come first.
    pub fn all_of_subschema(subschema: Value) -> impl Iterator<Item = (usize, Reach)> {
        let marked = move |fact, reach| {
            let indexes = subschema.get(fact).into_iter().flat_map(Value::items);
            indexes.filter_map(move |index| Some((index.source().parse().ok()?, reach)))
        };
        marked(MAY_CONVERT, Reach::MayConvert).chain(marked(MAY_REFUSE, Reach::MayRefuse))
    }
}

impl UnreadPlaces {
    /// Lists the place, and ties it to a subschema of `checked`, which must be an object. Gives its index.
    pub fn mark(&mut self, subschema: &mut Json, unread: Unread) -> usize {
        let fact = match unread.reach {
            Reach::MayRefuse => Some(MAY_REFUSE),
            Reach::MayConvert => Some(MAY_CONVERT),
            Reach::Nothing => None,
        };
        let key = (unread.range.start, unread.finding.clone());
        let index = *self.indexes.entry(key).or_insert_with(|| {
            self.list.push(unread);
            self.list.len() - 1
        });
        if let Some(fact) = fact {
            subschema.get_or_add(fact, Json::array(Vec::new())).children.push(Json::integer(index as i64));
        }
        index
    }
}
