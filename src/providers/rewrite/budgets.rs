//! Remedies for the limits on a whole schema.

use super::Rewriter;
use super::definitions::NewDefinitions;
use crate::providers::ChangeEffect::{Keeps, Narrows};
use crate::providers::inventory::{Inventory, Site};
use crate::providers::rules::{self, listed};
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::Json;

impl<'a> Rewriter<'a> {
    pub(super) fn make_shallow(&mut self, root: &mut Json<'a>) {
        let inventory = Inventory::new(root, self.setting);
        let is_one_too_deep = |site: &Site| {
            site.has("properties")
                && site.object_depth() > 1
                && site.object_depth() % rules::MOST_OBJECT_DEPTH == 1
        };
        let routes: Vec<Vec<usize>> = inventory.sites().filter(is_one_too_deep).map(Site::route).collect();
        drop(inventory);
        let mut new = NewDefinitions::of(root);
        for route in routes.iter().rev() {
            let Some(schema) = root.descendant(route) else { continue };
            self.record_in(
                schema,
                Keeps,
                "Made this object a definition, whose depth is counted on its own.",
            );
            new.move_out(schema);
        }
        new.append_to(root);
    }

    pub(super) fn drop_longest_enums(&mut self, root: &mut Json<'a>) {
        self.drop_largest(root, "enum", &|values| values.weight() as f64, rules::is_past_literal_limits);
    }

    pub(super) fn drop_largest_max_items(&mut self, root: &mut Json<'a>) {
        let is_over = |inventory: &Inventory| rules::items_in_all(inventory) > rules::MOST_ITEMS_IN_ALL;
        self.drop_largest(root, "maxItems", &|most| most.number().unwrap_or(0.0), is_over);
    }

    /// Drops one keyword's largest values until the schema is within the limit.
    fn drop_largest(
        &mut self,
        root: &mut Json<'a>,
        keyword: &str,
        size: &dyn Fn(&Json) -> f64,
        is_over: fn(&Inventory) -> bool,
    ) {
        const MANY: usize = 20;
        loop {
            let inventory = Inventory::new(root, self.setting);
            let sizes: Vec<(f64, Site)> =
                inventory.sites().filter_map(|site| Some((size(site.get(keyword)?), site))).collect();
            if sizes.is_empty() || !is_over(&inventory) {
                return;
            }
            // If there are very many, several go in each pass, so that the passes stay few.
            let largest = sizes.iter().map(|(size, _)| *size).fold(0.0, f64::max);
            let threshold = if sizes.len() < MANY { largest } else { largest / 2.0 };
            let chosen = sizes.iter().filter(|(size, _)| *size >= threshold).take(1 + sizes.len() / MANY);
            let routes: Vec<Vec<usize>> = chosen.map(|(_, site)| site.route()).collect();
            drop(inventory);
            if routes.is_empty() {
                return;
            }
            for route in routes.iter().rev() {
                let Some(schema) = root.descendant(route) else { continue };
                self.at = self.origin_of(schema).unwrap_or(self.original);
                self.remove_and_restate(schema, keyword);
            }
        }
    }

    /// The routes of the objects whose properties Anthropic counts.
    fn counted_objects(&self, root: &Json<'a>) -> Vec<Vec<usize>> {
        rules::counted_properties(&Inventory::new(root, self.setting)).into_iter().map(Site::route).collect()
    }

    /// Schemas at the published limit still fail to compile, so this goes down to what is known to pass.
    pub(super) fn reduce_optional(&mut self, root: &mut Json<'a>) {
        let mut left = rules::MOST_OPTIONAL_WITHOUT_DOUBT;
        for route in self.counted_objects(root) {
            let Some(object) = root.descendant(&route) else { continue };
            let optional = object.optional_names();
            let required = &optional[left.min(optional.len())..];
            left = left.saturating_sub(optional.len());
            let Some(shown) = listed(required) else { continue };
            let names = required.iter().map(|name| Json::string(name)).collect();
            object.require(names);
            self.record_in(
                object,
                Narrows,
                format!("Required {shown}, to keep the optional properties within the limit."),
            );
        }
    }

    /// Forbids null in the last properties, until few enough unions are left.
    pub(super) fn reduce_unions(&mut self, root: &mut Json<'a>) {
        let routes = self.counted_objects(root);
        let mut count = 0;
        for route in &routes {
            let Some(object) = root.descendant(route) else { continue };
            count += object.list("properties").iter().filter(|property| rules::is_union(property)).count();
        }
        for route in routes.iter().rev() {
            let Some(properties) = root.descendant(route).and_then(|object| object.get_mut("properties"))
            else {
                continue;
            };
            for property in properties.children.iter_mut().rev() {
                if count > rules::MOST_UNIONS_WITHOUT_DOUBT && forbid_null(property) {
                    count -= 1;
                    self.record_in(
                        property,
                        Narrows,
                        "This may no longer be null, to keep the unions within the limit.",
                    );
                }
            }
        }
    }
}

/// Makes a union of one thing and null that one thing. False for any other schema.
fn forbid_null(schema: &mut Json) -> bool {
    if let [one, other] = schema.list("anyOf")
        && one.is_null_type() != other.is_null_type()
    {
        let kept = if one.is_null_type() { other.clone() } else { one.clone() };
        let outer = schema.replace(kept);
        let is_kept = |member: &Json| member.name != "anyOf" && !member.is(Kind::Null);
        schema.set_all(outer.children.into_iter().filter(is_kept).collect());
        return true;
    }
    let names: Vec<&str> = schema.types().into_iter().flat_map(Types::names).collect();
    let ([name] | [name, "null"]) = names[..] else { return false };
    let is_union = schema.has_type_list();
    if is_union {
        schema.set("type", Json::string(name));
    }
    is_union
}
