//! Puts the constraints in descriptions back as keywords, so that an answer is held to them. The SDK that moved them
//! still checks them, and raises on an answer that the provider let through.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashSet;

use super::entries::entries;
use super::{may_be_in, moved_constraints};
use crate::providers::inventory::{Inventory, Site};
use crate::schema::Keyword;
use crate::text::excerpt::Origin;
use crate::text::json::{self, Document, Kind, PathBudget, Range, Value, pointer_segment};
use crate::text::tree::Json;

/// One schema's constraints that stand only in descriptions.
#[derive(Default)]
pub struct MovedConstraints {
    /// The schema with those that can be checked as keywords. Each maps back to its description.
    reinstated: Option<(Document<'static>, Origin)>,
    /// The `schemaPath` that each of those keywords has there, as a digest: they may all repeat one long key.
    paths: HashSet<u64>,
    pub checked: Vec<MovedConstraint>,
    pub unchecked: Vec<MovedConstraint>,
}

pub struct MovedConstraint {
    /// Such as `minimum: 1`.
    pub written: String,
    /// Of the subschema. Absent once the paths before it have been very long.
    pub schema_path: Option<String>,
    /// Of the description, in the pasted text.
    pub range: Range,
}

impl MovedConstraints {
    /// Nothing if no description has any. Unless `reinstates`, they are only listed, as unchecked.
    pub fn of(schema: Value, origin: &Origin, reinstates: bool) -> Option<Box<Self>> {
        if !may_be_in(schema.source()) {
            return None;
        }
        let (mut moved, mut tree) = (MovedConstraints::default(), Json::read(schema));
        let additions = moved.collect(&tree, origin, reinstates);
        for (route, keyword, value) in additions {
            tree.descendant(&route)?.set(keyword.name(), value);
        }
        if !moved.checked.is_empty() {
            let excerpt = tree.written().into_builder().finish(origin);
            match json::read(&excerpt.text).into_document() {
                Ok(document) => moved.reinstated = Some((document.into_owned(), excerpt.origin.clone())),
                // With them the schema would be nested too deep.
                Err(_) => moved.unchecked.append(&mut moved.checked),
            }
        }
        (moved.checked.len() + moved.unchecked.len() > 0).then(|| moved.into())
    }

    /// Lists every constraint. Gives each that can be checked, with the route to its subschema.
    fn collect(
        &mut self,
        tree: &Json,
        origin: &Origin,
        reinstates: bool,
    ) -> Vec<(Vec<usize>, Keyword, Json<'static>)> {
        let (inventory, mut additions) = (Inventory::complete(tree), Vec::new());
        let (mut digests, mut budget) = (Vec::new(), PathBudget::default());
        for site in inventory.sites() {
            digests.push(digest_of_path(site, &digests));
            let Some(description) = site.get("description").filter(|own| own.is(Kind::String)) else {
                continue;
            };
            let (Some(block), Some(key), Some(source)) =
                (moved_constraints(&description.text), description.key, description.source)
            else {
                continue;
            };
            let place = key.range().start..source.range().end;
            for entry in entries(block, site.has_type(Kind::String)) {
                let name = entry.keyword.name();
                // A real keyword comes first. But for Anthropic a `minItems` of 1 stands in for the one that moved.
                let is_overruled = site.has(name)
                    && !(entry.keyword == Keyword::MinItems && site.number_of(name) <= Some(1.0));
                if is_overruled || !entry.keyword.constrains() && entry.keyword != Keyword::Format {
                    continue;
                }
                let range = origin.locate(place.clone());
                let schema_path = budget.has_room().then(|| format!("#{}", site.pointer()));
                budget.take(schema_path.as_ref().map_or(0, String::len));
                let constraint = MovedConstraint { written: entry.written.into(), schema_path, range };
                match entry.checkable_value(&site, &place).filter(|_| reinstates) {
                    Some(value) => {
                        self.paths.insert(digest(digests[site.index], name));
                        self.checked.push(constraint);
                        additions.push((site.route(), entry.keyword, value));
                    }
                    None => self.unchecked.push(constraint),
                }
            }
        }
        additions
    }

    /// The schema with its constraints put back. Nothing if none can be checked.
    pub fn reinstated(&self) -> Option<(Value<'_>, &Origin)> {
        self.reinstated.as_ref().map(|(document, origin)| (document.root(), origin))
    }

    /// Whether the keyword at this `schemaPath` was put back, or is inside one that was.
    pub fn has_keyword_at(&self, schema_path: &str) -> bool {
        let mut outer = 0;
        schema_path.split('/').any(|segment| {
            outer = digest(outer, segment);
            self.paths.contains(&outer)
        })
    }
}

/// The digest of a path, from its last segment and the digest of those before.
fn digest(outer: u64, segment: &str) -> u64 {
    FixedState::default().hash_one((outer, segment))
}

/// `earlier` has the digests of the sites before this one, and so of its parent.
fn digest_of_path(site: Site, earlier: &[u64]) -> u64 {
    let Some(parent) = site.parent() else { return digest(0, "#") };
    let keyword = digest(earlier[parent.index], site.under());
    match site.rank() {
        None => keyword,
        Some(rank) if site.is_in_array() => digest(keyword, &rank.to_string()),
        Some(_) => digest(keyword, &pointer_segment(&site.name)),
    }
}
