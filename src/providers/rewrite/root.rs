//! Remedies for a root that is not one plain object.

use hashbrown::{HashMap, HashSet};

use super::constraints::kind_of;
use super::definitions::{self, HEADERS, NewDefinitions};
use super::shape::{Mark, WRAPPER};
use super::unions::{any_of, union_keyword};
use super::{Job, Mended, Rewriter};
use crate::phrases::quoted;
use crate::providers::ChangeEffect::{self, Keeps, Narrows, ReEncodes, Widens};
use crate::providers::moved::restate;
use crate::providers::rules::LONGEST_ARGUMENT_NAME;
use crate::read::schemas::names::{FreeNames, with_underscores};
use crate::read::schemas::target::{Target, Use};
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::{self, Json, names_missing};

const OBJECT: Types = Types::of(Kind::Object);

impl<'a> Rewriter<'a> {
    pub(super) fn make_object_root(&mut self, root: &mut Json<'a>) -> Mended {
        if root.is_true() {
            root.replace(Json::object());
        }
        if !root.is(Kind::Object) {
            return Ok(());
        }
        if root.has_any(&["$ref", "allOf"]) {
            return self.merge_parts(root);
        }
        match (union_keyword(root), root.types()) {
            (Some(keyword), _) => return self.resolve_root_union(root, keyword),
            (_, Some(OBJECT)) => {
                root.set_types(OBJECT);
                self.record(Keeps, r#"Wrote the root's type as "object"."#);
            }
            (_, Some(types)) if types == OBJECT | Types::of(Kind::Null) => {
                root.set_types(OBJECT);
                self.record(Narrows, "The root may no longer be null.");
            }
            (_, None)
                if describes_objects(root) || root.accepts_anything() && self.setting.usage == Use::Tool =>
            {
                self.type_root(root, Narrows);
            }
            _ => self.wrap(root),
        }
        Ok(())
    }

    fn type_root(&mut self, root: &mut Json<'a>, effect: ChangeEffect) {
        if root.text_of("type") != Some("object") {
            root.set_types(OBJECT);
            self.record(effect, r#"Gave the root "type": "object"."#);
        }
    }

    fn resolve_root_union(&mut self, root: &mut Json<'a>, keyword: &str) -> Mended {
        let mut branches = root.list(keyword).to_vec();
        for branch in &mut branches {
            self.expand(branch)?;
        }
        let is_typed =
            root.types() == Some(OBJECT) || branches.iter().all(|branch| branch.types() == Some(OBJECT));
        let is_of_objects = (is_typed || describes_objects(root) || branches.iter().all(describes_objects))
            && root.types().is_none_or(|types| types.has(Kind::Object));
        // In strict mode the union goes into a property: one merged object would let the model mix its branches.
        if !is_of_objects || self.target().is_strict() && root.list("properties").is_empty() {
            self.wrap(root);
            return Ok(());
        }
        self.type_root(root, if is_typed { Keeps } else { Narrows });
        let only_requires = |branch: &Json| {
            branch.members().iter().all(|member| member.name == "required" || !member.constrains())
        };
        match self.target() {
            Target::Gemini => {}
            Target::AnthropicTools if branches.iter().all(only_requires) && !root.has("not") => {
                let union = Json::object().with(keyword, root.remove(keyword).unwrap_or_else(Json::null));
                root.set("not", Json::object().with("not", union));
                self.record(Keeps, format!("Put \"{keyword}\" under \"not\" twice, which means the same and may stand at the root."));
            }
            _ => self.flatten(root, keyword, branches),
        }
        Ok(())
    }

    /// Makes one object of a union of objects, with the properties of every branch.
    fn flatten(&mut self, root: &mut Json<'a>, keyword: &str, branches: Vec<Json<'a>>) {
        root.remove(keyword);
        let properties = || branches.iter().flat_map(|branch| branch.list("properties"));
        let mut variants: HashMap<&str, Vec<&Json>> = HashMap::new();
        for property in properties() {
            variants.entry(&property.name).or_default().push(property);
        }
        let own_names: Vec<String> = root.property_names().into_iter().map(String::from).collect();
        let new_names = names_missing(
            properties().map(|property| &*property.name).collect(),
            own_names.iter().map(|name| &**name).collect(),
        );
        let are_all_closed =
            branches.iter().all(|branch| branch.is_closed() && !branch.has("patternProperties"));
        if !are_all_closed && new_names.iter().any(|name| variants[name].len() < branches.len()) {
            self.record(Narrows, "A property that only some branches describe must now fit one of their descriptions in every answer.");
        }
        let mut told_in_full = HashSet::new();
        for name in new_names {
            let distinct = tree::distinct(variants[name].iter().copied());
            if distinct.len() == 1 {
                told_in_full.insert(name);
            }
            root.get_or_add("properties", Json::object()).push(name, any_of(distinct));
        }
        require_common_names(root, &branches);
        if are_all_closed && !root.has("additionalProperties") {
            root.set("additionalProperties", Json::boolean(false));
        }
        let summaries = branches.iter().map(|branch| summary(branch, &told_in_full)).collect();
        restate(root, &Json::object().with(keyword, Json::array(summaries)).children[0]);
        let message = format!(
            "Made one object of the root's \"{keyword}\". Which properties go together is now only in the description."
        );
        self.record(Widens, message);
    }

    /// A map or a free-form object becomes another type, which a root may not have.
    pub(super) fn must_wrap_to_reshape(&self, root: &Json) -> bool {
        // A tool that only says "type": "object" takes no arguments.
        let wants_members =
            root.has("additionalProperties") || !root.has("properties") && self.setting.usage == Use::Format;
        let is_free_form = wants_members && root.list("properties").is_empty() && !root.is_closed();
        self.target().takes_a_subset()
            && root.has_type(Kind::Object)
            && (root.is_map() || is_free_form && self.target().is_strict())
    }

    pub(super) fn wrap(&mut self, root: &mut Json<'a>) {
        let is_recursive = definitions::pointers_in(root).iter().any(String::is_empty);
        let mut value = definitions::without_headers(root);
        value.remove("title");
        root.take_where(&|member| !HEADERS.contains(&&*member.name) && member.name != "title");
        let mut new = NewDefinitions::of(root);
        let mut moves = HashMap::new();
        if is_recursive {
            moves.insert(String::new(), new.add("Root", value));
            value = definitions::reference_to(&moves[""]);
        }
        let definitions = root.take_where(&|member| member.is(Kind::Object));
        root.set_types(OBJECT);
        self.hold_in(root, value);
        root.children.extend(definitions);
        new.append_to(root);
        definitions::repoint(root, &moves);
        self.record(
            ReEncodes,
            format!("Wrapped the root in an object. Read the answer from its property \"{WRAPPER}\"."),
        );
    }

    pub(super) fn rename_arguments(&mut self, root: &mut Json<'a>, batch: &[Job<'a>]) {
        let mut names = FreeNames::new(root.property_names(), LONGEST_ARGUMENT_NAME);
        let mut renamed = HashMap::new();
        for job in batch {
            let Some(property) = root.descendant(&job.route) else { continue };
            let stem = with_underscores(&property.name, "_.-");
            let name = names.claim(if stem.is_empty() { "argument" } else { &stem });
            let message = format!("Renamed {} to \"{name}\".", quoted(property.name.as_bytes()));
            self.record_at(job.at, ReEncodes, message);
            self.mark(property, Mark::Renamed);
            self.old_names.insert(name.clone(), property.name.to_string());
            renamed.insert(std::mem::replace(&mut property.name, name.clone().into()), name);
        }
        for required in root.get_mut("required").into_iter().flat_map(|names| &mut names.children) {
            if let Some(name) = renamed.get(&required.text) {
                required.replace(Json::string(name));
            }
        }
    }
}

/// Makes the root require what every branch does.
fn require_common_names(root: &mut Json, branches: &[Json]) {
    let mut common = branches.first().map(Json::required_names).unwrap_or_default();
    for branch in branches {
        let own: HashSet<&str> = branch.required_names().into_iter().collect();
        common.retain(|name| own.contains(name));
    }
    let new: Vec<Json> = names_missing(common, root.required_names()).into_iter().map(Json::string).collect();
    root.require(new);
}

fn describes_objects(schema: &Json) -> bool {
    match schema.types() {
        Some(types) => types == OBJECT,
        None => schema.members().iter().any(|member| kind_of(member) == Some(Kind::Object)),
    }
}

/// What a branch asks that the flattened object does not.
fn summary<'a>(branch: &Json<'a>, told_in_full: &HashSet<&str>) -> Json<'a> {
    let mut summary = branch.clone();
    summary.take_where(&|member| member.name == "type" || member.name == "additionalProperties");
    if let Some(properties) = summary.get_mut("properties") {
        for property in
            properties.children.iter_mut().filter(|property| told_in_full.contains(&*property.name))
        {
            property.replace(Json::object());
        }
    }
    summary
}
