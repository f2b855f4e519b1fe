//! Puts the constraints in descriptions back as keywords, so that an answer is held to them. The SDK that moved them
//! still checks them, and raises on an answer that the provider let through.

use super::entries::entries;
use super::{may_be_in, moved_constraints};
use crate::order::Order;
use crate::providers::inventory::Inventory;
use crate::schema::Keyword;
use crate::text::excerpt::Origin;
use crate::text::json::{self, Document, Kind, PathBudget, Range, Value};
use crate::text::tree::Json;

/// One schema's constraints that stand only in descriptions.
#[derive(Default)]
pub struct MovedConstraints {
    /// The schema with those that can be checked as keywords. Each maps back to its description.
    reinstated: Option<(Document<'static>, Origin)>,
    /// Where the values of those keywords stand in its text, in order.
    ranges: Vec<Range>,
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
        for (route, keyword, value) in &additions {
            tree.descendant(route)?.set(keyword.name(), value.clone());
        }
        if !moved.checked.is_empty() {
            let excerpt = tree.written().into_builder().finish(origin);
            match json::read(&excerpt.text).into_document() {
                Ok(document) => {
                    let mut tree = Json::read(document.root());
                    for (route, keyword, _) in &additions {
                        moved.ranges.extend(tree.descendant(route)?.get(keyword.name())?.place.clone());
                    }
                    drop(tree);
                    moved.ranges.order_by_key(|range| range.start);
                    moved.reinstated = Some((document.into_owned(), excerpt.origin.clone()));
                }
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
        let mut budget = PathBudget::default();
        for site in inventory.sites() {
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

    /// Whether this value of the schema is a keyword that was put back, or is inside one.
    pub fn includes(&self, value: Value) -> bool {
        let start = value.range().start;
        let nearest = self.ranges.get(self.ranges.partition_point(|range| range.end <= start));
        self.reinstated().is_some_and(|(root, _)| root.contains(value))
            && nearest.is_some_and(|range| range.contains(&start))
    }
}
