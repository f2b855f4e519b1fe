//! Remedies for schemas that refer to themselves.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::definitions::{self, NewDefinitions, name_at, point_at, pointer_of};
use super::{Job, Mended, Rewriter};
use crate::phrases::quoted;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::inventory::Inventory;
use crate::providers::loops;
use crate::text::tree::Json;

/// The definitions that take part in recursion, by pointer.
struct Recursion {
    /// Each is a definition and one that it refers to. Following such a reference starts the next level.
    closing: HashSet<(String, String)>,
    /// Those from which a closing reference can be reached, and which so differ from level to level.
    recursive: Vec<String>,
}

impl Recursion {
    fn of(root: &Json) -> Recursion {
        let inventory = Inventory::complete(root);
        let (pointer, mut closing) = (|index| inventory.site(index).pointer(), HashSet::new());
        let mut referrers: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut pending = Vec::new();
        for edge in loops::edges(&inventory) {
            referrers.entry(edge.to).or_default().push(edge.from);
            if inventory.site(edge.reference).is_back_edge() {
                closing.insert((pointer(edge.from), pointer(edge.to)));
                pending.push(edge.from);
            }
        }
        Recursion {
            closing,
            recursive: loops::reached(pending, &mut referrers).into_iter().map(pointer).collect(),
        }
    }
}

impl<'a> Rewriter<'a> {
    /// Writes each recursive definition out once for each level. After the last, the reference becomes
    /// `false`, and the next round removes it along with any object that requires it.
    pub(super) fn unroll(&mut self, root: &mut Json<'a>) -> Mended {
        let Recursion { closing, recursive } = Recursion::of(root);
        if closing.iter().any(|(_, to)| to.is_empty()) {
            return self.define_root(root);
        }
        let mut new = NewDefinitions::of(root);
        // For each recursive definition, the pointer of its copy at each level. The first is its own.
        let mut levels_of: HashMap<&str, Vec<String>> = HashMap::new();
        for pointer in recursive.iter().filter(|pointer| !pointer.is_empty()) {
            let deeper = (1..self.levels).map(|_| new.reserve(&name_at(pointer)));
            levels_of.insert(pointer, std::iter::once(pointer.clone()).chain(deeper).collect());
        }
        let mut first_levels = HashMap::new();
        for from in recursive.iter().filter(|pointer| !pointer.is_empty()) {
            let Some(definition) = self.definitions.get(from).cloned() else { continue };
            for (level, pointer) in levels_of[&**from].iter().enumerate() {
                let mut copy = self.copy(&definition)?;
                copy.each_schema(&mut |schema| {
                    let Some(to) = pointer_of(schema) else { return };
                    let Some(levels) = levels_of.get(&*to) else { return };
                    let is_closing = closing.contains(&(from.clone(), to));
                    match levels.get(if is_closing { level + 1 } else { level }) {
                        Some(next) => point_at(schema, next),
                        None => {
                            let (name, most) = (quoted(name_at(&levels[0]).as_bytes()), self.levels);
                            let message = format!("Ended the recursion of {name} after level {most}: deeper answers are no longer valid.");
                            self.record_in(schema, Narrows, message);
                            schema.replace(Json::boolean(false));
                        }
                    }
                });
                if level == 0 {
                    first_levels.insert(from.clone(), copy);
                } else {
                    new.fill(pointer, copy);
                }
            }
        }
        definitions::replace_definitions(root, first_levels);
        new.append_to(root);
        Ok(())
    }

    /// Gives the references to the root a copy of it.
    fn define_root(&mut self, root: &mut Json<'a>) -> Mended {
        let mut new = NewDefinitions::of(root);
        let pointer = new.add("Root", self.copy(&definitions::without_headers(root))?);
        new.append_to(root);
        self.record(Keeps, format!("References to the root now point at a copy of it, at \"#{pointer}\"."));
        definitions::repoint(root, &[(String::new(), pointer)].into_iter().collect());
        Ok(())
    }

    /// Makes optional the nearest required property above each reference that closes a loop.
    pub(super) fn loosen(&mut self, root: &mut Json<'a>, batch: &[Job<'a>]) -> Mended {
        let before = self.changes.len();
        let inventory = Inventory::new(root, self.setting);
        // Under "oneOf", an answer that now fits two branches is no longer valid.
        self.may_reverse = batch.iter().any(|job| job.may_reverse);
        let routes: HashSet<&[usize]> = batch.iter().map(|job| &job.route[..]).collect();
        // The names to make optional, by the route of their object.
        let mut links: BTreeMap<Vec<usize>, HashSet<String>> = BTreeMap::new();
        for site in inventory.sites().filter(|site| site.has("$ref") && routes.contains(&site.route()[..])) {
            if let Some(property) = site.lineage().find(|outer| outer.under() == "properties")
                && let Some(object) = property.parent()
            {
                links.entry(object.route()).or_default().insert(property.name.to_string());
            }
        }
        drop(inventory);
        for (route, names) in links {
            let Some(object) = root.descendant(&route) else { continue };
            let Some(required) = object.get_mut("required") else { continue };
            for name in required.take_where(&|item| names.contains(&*item.text)) {
                let message =
                    format!("Made {} optional, so that the recursion can end.", quoted(name.text.as_bytes()));
                self.record_in(object, Widens, message);
            }
        }
        if self.changes.len() == before { self.unroll(root) } else { Ok(()) }
    }
}
