//! The definitions that the code offers, which of them is the root, and their schemas as text.

use super::by_name::Namesakes;
use super::zod::ZodSchema;
use super::{Input, Unread, UnreadPlaces, past_limit};
use crate::limits::{self, Limit};
use crate::schema::Unreadable;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{self, Range};
use crate::text::tree::{Json, layout};

/// A class, a constant or a type that an answer can be checked against.
pub struct Definition {
    /// What the option `tool` calls it. Empty for a bare expression.
    pub name: String,
    /// Its name in the code, or all of a bare expression.
    pub range: Range,
    /// The indexes of the definitions that it mentions itself.
    pub uses: Vec<usize>,
    /// The code gives it to a model, as in `response_model=Invoice`.
    pub is_handed_over: bool,
    /// An enum, or an alias of a plain type. It is the root only if the code has nothing else.
    pub is_minor: bool,
}

/// What a reader makes of one definition.
pub struct Schemas {
    /// As the library would print it.
    pub printed: Json<'static>,
    /// As the library checks an answer, with facts and with the marks of `unread`.
    pub checked: Json<'static>,
    pub unread: UnreadPlaces,
    /// Zod's estimate follows its types, since the order of its checks and wrappers matters.
    pub zod: Option<ZodSchema>,
}

/// [`Schemas`] as JSON text. All of it maps back to what was pasted.
pub struct WrittenSchemas {
    pub printed: Excerpt<'static>,
    pub checked: String,
    pub unread: Vec<Unread>,
    pub zod: Option<ZodSchema>,
}

pub struct Offer {
    /// Each one's name, the likely roots first. A file can have thousands, so only those that an answer could be for
    /// have their schemas.
    pub definitions: Vec<(String, Option<WrittenSchemas>)>,
    /// The one for an answer that names none.
    pub root: Option<usize>,
}

impl Input<'_> {
    /// `schemas_of` is given the index of a definition.
    pub fn offer(
        &self,
        mut definitions: Vec<Definition>,
        schemas_of: &mut dyn FnMut(usize) -> Result<Schemas, Unreadable>,
    ) -> Result<Offer, Unreadable> {
        give_distinct_names(&mut definitions);
        let (candidates, order) = ranked(&definitions);
        let root = if let [only] = candidates[..] { Some(only) } else { None };
        let picked = definitions.iter().position(|definition| Some(&*definition.name) == self.picked);
        let mut offered: Vec<_> =
            definitions.iter().map(|definition| (definition.name.clone(), None)).collect();
        // An answer that is a tool call may name any candidate, so all are written, until they add up to too much.
        let mut bytes = 0;
        for index in picked.map_or(candidates, |picked| vec![picked]) {
            let is_needed = picked.or(root).is_some();
            match schemas_of(index).and_then(|schemas| write(schemas, &definitions[index].range, self.origin))
            {
                Ok(written) => {
                    bytes += written.checked.len();
                    offered[index].1 = Some(written);
                }
                Err(fault) if is_needed => return Err(fault),
                Err(_) => break,
            }
            if bytes > limits::SOURCE_BYTES {
                break;
            }
        }
        Ok(Offer {
            root: order.iter().position(|&index| Some(index) == root),
            definitions: order.iter().map(|&index| std::mem::take(&mut offered[index])).collect(),
        })
    }
}

/// A second `Item` becomes `Item #2`, and bare expressions among others are numbered, so that each can be picked.
fn give_distinct_names(definitions: &mut [Definition]) {
    let has_several = definitions.len() > 1;
    let mut namesakes = Namesakes::default();
    for (number, Definition { name, .. }) in (1..).zip(definitions) {
        *name = if name.is_empty() && has_several {
            format!("schema {number}")
        } else {
            namesakes.distinct(name, " #")
        };
    }
}

/// The candidates for the root, and then all definitions from the likeliest root down. The candidates are those that
/// the code hands to a model, or else those that no other uses.
fn ranked(definitions: &[Definition]) -> (Vec<usize>, Vec<usize>) {
    let mut is_used = vec![false; definitions.len()];
    for (user, definition) in definitions.iter().enumerate() {
        definition.uses.iter().filter(|&&used| used != user).for_each(|&used| is_used[used] = true);
    }
    let tests: [&dyn Fn(usize) -> bool; 4] = [
        &|index| definitions[index].is_handed_over,
        &|index| !is_used[index] && !definitions[index].is_minor,
        &|index| !definitions[index].is_minor,
        &|index| !is_used[index],
    ];
    let mut ranks: [Vec<usize>; 5] = Default::default();
    for index in 0..definitions.len() {
        ranks[tests.iter().take_while(|test| !test(index)).count()].push(index);
    }
    let candidates = ranks[..tests.len()].iter().find(|rank| !rank.is_empty());
    (candidates.cloned().unwrap_or_default(), ranks.concat())
}

fn write(schemas: Schemas, name: &Range, origin: &Origin) -> Result<WrittenSchemas, Unreadable> {
    let Schemas { mut printed, mut checked, mut unread, zod } = schemas;
    unread.mark_root(&mut checked);
    if printed.depth().max(checked.depth()) > limits::NESTING {
        return Err(past_limit(Limit::Nesting(limits::NESTING)));
    }
    inherit_places(&mut printed, name);
    // `layout` copies the style of a JSON text, which here is two spaces to a level.
    let sample = json::read("{\n  \"lays out\": \"like this\"\n}");
    let writer = sample.value().map_or_else(|| printed.written(), |sample| layout::print(&printed, sample));
    let located = |unread: Unread| Unread { range: origin.locate(unread.range), ..unread };
    Ok(WrittenSchemas {
        printed: writer.into_builder().finish(origin),
        checked: checked.to_json(),
        unread: unread.list.into_iter().map(located).collect(),
        zod,
    })
}

fn inherit_places(node: &mut Json, parent: &Range) {
    let place = node.place.get_or_insert_with(|| parent.clone());
    node.children.iter_mut().for_each(|child| inherit_places(child, place));
}
