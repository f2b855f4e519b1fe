//! A violation as data.

use crate::schema::{Keyword, Members, NodeId, Rule, Types};
use crate::text::json::Value;

/// A violation before it has words, a path or a span.
///
/// Borrows from the compiled schema (`'s`), the schema's text (`'a`) and the answer (`'v`).
pub struct RawViolation<'s, 'a, 'v> {
    pub value: Value<'v>,
    /// The schema that has the keyword.
    pub node: NodeId,
    /// Absent for the schema `false`.
    pub keyword: Option<Keyword>,
    pub problem: Problem<'s, 'a, 'v>,
    pub other_branches: Vec<OtherBranch<'s, 'a, 'v>>,
}

pub enum Problem<'s, 'a, 'v> {
    Type(Types),
    /// The value breaks this rule, and the message needs nothing more.
    Breaks(&'s Rule<'a>),
    /// The value is none of those that these `const` and `enum` rules list.
    NotListed(Vec<&'s Rule<'a>>),
    /// The member that tells a union's branches apart has none of the values that these rules list.
    UnknownTag(Vec<&'s Rule<'a>>),
    SeveralBranches(usize, usize),
    TooFewMatches {
        found: usize,
        least: usize,
    },
    TooManyMatches {
        found: usize,
        most: usize,
    },
    Duplicates {
        first: usize,
        second: usize,
        pairs: usize,
    },
    /// The value is an item past the last that is allowed.
    UnwantedItem {
        index: usize,
    },
    /// The key of this value is not allowed. `members` has the names that may have been meant.
    UnwantedMember {
        key: Value<'v>,
        members: Option<&'s Members<'a>>,
    },
    Missing {
        name: &'a [u8],
    },
    MissingDependent {
        name: Value<'a>,
        trigger: Value<'a>,
    },
    /// The key of this value breaks `propertyNames`, with this violation.
    Name(Box<RawViolation<'s, 'a, 'v>>),
}

/// A branch of a failed union that was not the one meant, with its first violations.
pub struct OtherBranch<'s, 'a, 'v> {
    pub union: Keyword,
    pub index: usize,
    pub node: NodeId,
    pub violations: Vec<RawViolation<'s, 'a, 'v>>,
}

impl RawViolation<'_, '_, '_> {
    pub fn keyword_name(&self) -> &'static str {
        self.keyword.map_or("false", Keyword::name)
    }

    /// Violations with the same identity are one fault reached by two routes. It sorts by the text.
    pub(super) fn identity(&self) -> (u32, NodeId, Option<Keyword>, usize) {
        let name = match self.problem {
            Problem::Missing { name } => name.as_ptr().addr(),
            Problem::MissingDependent { name, .. } => name.index() as usize,
            _ => 0,
        };
        (self.value.index(), self.node, self.keyword, name)
    }
}
