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
    /// The library may throw before it looks at any answer, as on a validator for a field that does not exist.
    EveryAnswer,
    /// It changes only what is printed, as a computed description does.
    Nothing,
}

/// The unread places of one definition.
#[derive(Clone, Default)]
pub struct UnreadPlaces {
    pub(super) list: Vec<Unread>,
    /// By where each starts, and its finding. A place in an alias is met again at each use.
    indexes: HashMap<(usize, String), usize>,
}

// The keywords that mark a subschema. The value of each is a list of indexes of unread places.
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

    /// Whether the printed JSON Schema may lack a rule because of it, and not only a description.
    pub fn hides_a_rule(&self) -> bool {
        self.is_gap_in_schema && self.reach != Reach::Nothing
    }

    /// The index and the reach of each place that a subschema of `checked` is marked with. Those that may convert a
    /// value come first.
    pub fn all_of_subschema(subschema: Value) -> impl Iterator<Item = (usize, Reach)> {
        let marked = move |fact, reach| {
            let indexes = subschema.get(fact).into_iter().flat_map(Value::items);
            indexes.filter_map(move |index| Some((index.source().parse().ok()?, reach)))
        };
        marked(MAY_CONVERT, Reach::MayConvert).chain(marked(MAY_REFUSE, Reach::MayRefuse))
    }
}

impl UnreadPlaces {
    pub fn index_of(&self, unread: &Unread) -> Option<usize> {
        self.indexes.get(&(unread.range.start, unread.finding.clone())).copied()
    }

    /// Lists the place, and ties it to a subschema of `checked`, which must be an object.
    pub fn mark(&mut self, subschema: &mut Json, unread: Unread) {
        let fact = match unread.reach {
            Reach::MayRefuse | Reach::EveryAnswer => Some(MAY_REFUSE),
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
    }

    /// Ties the places that every answer reaches to the whole of `checked`.
    pub(super) fn mark_root(&mut self, root: &mut Json) {
        if let Some(unread) = self.list.iter().find(|unread| unread.reach == Reach::EveryAnswer) {
            self.mark(root, unread.clone());
        }
    }
}
