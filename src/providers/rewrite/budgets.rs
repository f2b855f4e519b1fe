//! Remedies for the limits on a whole schema.

use super::definitions::NewDefinitions;
use super::{Remedy, Rewriter};
use crate::providers::ChangeEffect::{Keeps, Narrows};
use crate::providers::hits;
use crate::providers::inventory::{Inventory, Site};
use crate::providers::rules::{self, listed};
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::Json;

impl<'a> Rewriter<'a> {
    pub(super) fn make_shallow(&mut self, root: &mut Json<'a>) {
        let is_one_too_deep = |site: &Site| {
            site.has("properties")
                && site.object_depth() > 1
                && site.object_depth() % rules::MOST_OBJECT_DEPTH == 1
        };
        let mut new = NewDefinitions::of(root);
        for route in self.routes_where(root, is_one_too_deep).iter().rev() {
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

    /// Drops one keyword's largest values, until no rule that calls for this remedy objects.
    pub(super) fn drop_largest(&mut self, root: &mut Json<'a>, keyword: &str, remedy: Remedy) {
        let size = |value: &Json| {
            if keyword == "enum" { value.weight() as f64 } else { value.number().unwrap_or(0.0) }
        };
        let limits = || rules::all().filter(|rule| rule.remedy == Some(remedy));
        const MANY: usize = 20;
        loop {
            let inventory = Inventory::new(root, self.setting);
            let sizes: Vec<(f64, Site)> =
                inventory.sites().filter_map(|site| Some((size(site.get(keyword)?), site))).collect();
            // If there are very many, several go in each pass, so that the passes stay few.
            let largest = sizes.iter().map(|(size, _)| *size).fold(0.0, f64::max);
            let threshold = if sizes.len() < MANY { largest } else { largest / 2.0 };
            let chosen = sizes.iter().filter(|(size, _)| *size >= threshold).take(1 + sizes.len() / MANY);
            let routes: Vec<Vec<usize>> = chosen.map(|(_, site)| site.route()).collect();
            if routes.is_empty() || hits::of_rules(limits(), &inventory).is_empty() {
                return;
            }
            drop(inventory);
            for route in routes.iter().rev() {
                let Some(schema) = root.descendant(route) else { continue };
                self.at = self.origin_of(schema).unwrap_or(self.original);
                self.remove_and_restate(schema, keyword);
            }
        }
    }

    /// The routes of the subschemas that pass a test, for editing them afterwards.
    fn routes_where(&self, root: &Json<'a>, test: fn(&Site) -> bool) -> Vec<Vec<usize>> {
        Inventory::new(root, self.setting).sites().filter(test).map(Site::route).collect()
    }

    /// Schemas at the published limit still fail to compile, so this goes down to what is known to pass.
    pub(super) fn reduce_optional(&mut self, root: &mut Json<'a>) {
        let mut left = rules::MOST_OPTIONAL_WITHOUT_DOUBT;
        for route in self.routes_where(root, rules::has_counted_properties) {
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
        let mut count = rules::union_properties(&Inventory::new(root, self.setting));
        for route in self.routes_where(root, rules::has_counted_properties).iter().rev() {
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
