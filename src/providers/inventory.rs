//! The subschemas that a provider looks at, and the references between them.
//!
//! Only schema positions are entered, so a property named `pattern` and the data under `default` are
//! never taken for keywords.

use std::ptr::from_ref;

use hashbrown::HashMap;

use super::loops::{self, Loop};
use super::setting::CallSetting;
use crate::read::schemas::target::{Target, Use};
use crate::read::schemas::{Holding, gemini};
use crate::schema::pointer;
use crate::text::json::{Kind, pointer_segment};
use crate::text::tree::Json;

pub const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

/// The keywords whose subschemas describe the answer's shape. A provider that constrains its model
/// refuses or ignores each of the others as a whole, so what is inside those does not matter.
const SHAPING: [&str; 9] = [
    "properties",
    "additionalProperties",
    "items",
    "prefixItems",
    "anyOf",
    "oneOf",
    "allOf",
    "$defs",
    "definitions",
];

/// Under these, `true`, `false` and `{}` only say whether further members or items are allowed, so the rules for
/// a subschema, such as that it needs a `type`, do not apply to them.
const SWITCHES: [&str; 4] =
    ["additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems"];

/// What the inventory keeps of each [`Site`].
struct SiteData<'s, 'a> {
    schema: &'s Json<'a>,
    parent: usize,
    /// Which of the parent's members holds it.
    keyword: usize,
    /// See [`Site::rank`].
    rank: Option<usize>,
    /// The objects with `properties` on the way here from the root or a definition, this one included.
    object_depth: usize,
}

/// Every subschema of one schema that a target looks at.
pub struct Inventory<'s, 'a> {
    pub setting: CallSetting<'s>,
    /// Each parent comes before its children.
    entries: Vec<SiteData<'s, 'a>>,
    /// What each `$ref` leads to.
    referents: HashMap<&'s str, Referent>,
    /// By the index of the site whose `$ref` closes each.
    loops: HashMap<usize, Loop>,
    /// A subschema has an `$id` or an anchor, so a reference may find it otherwise than by a pointer.
    pub has_addresses: bool,
    /// The names under `defs`, if the schema refers to its definitions as Vertex does.
    vertex_definitions: HashMap<&'s str, &'s Json<'a>>,
}

/// What a `$ref` leads to when it is read as providers read it: as a pointer into this very text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Referent {
    /// The root or one of its definitions, by its index in the inventory.
    Definition(usize),
    /// Another place, with its index if it is in the inventory.
    Elsewhere(Option<usize>),
    Missing,
}

/// One subschema, with its surroundings.
#[derive(Clone, Copy)]
pub struct Site<'s, 'a> {
    pub inventory: &'s Inventory<'s, 'a>,
    pub index: usize,
}

impl<'s, 'a> Inventory<'s, 'a> {
    pub fn new(root: &'s Json<'a>, setting: CallSetting<'s>) -> Self {
        let defs = gemini::vertex_definitions(root).filter(|_| setting.target == Target::GeminiOpenApi);
        let mut inventory = Inventory {
            setting,
            entries: Vec::new(),
            referents: HashMap::new(),
            loops: HashMap::new(),
            has_addresses: false,
            vertex_definitions: defs.map(Json::by_name).unwrap_or_default(),
        };
        inventory.enter(SiteData { schema: root, parent: 0, keyword: 0, rank: None, object_depth: 0 });
        inventory.resolve_references();
        inventory.loops = loops::find(&inventory);
        inventory
    }

    /// With the subschemas under every keyword, whatever a provider would look at.
    pub fn complete(root: &'s Json<'a>) -> Self {
        Inventory::new(root, CallSetting::bare(Target::AnthropicTools, Use::Tool))
    }

    /// Adds a subschema and all within it. The entry comes with the depth of the objects around it.
    fn enter(&mut self, entry: SiteData<'s, 'a>) {
        let (schema, parent) = (entry.schema, self.entries.len());
        let object_depth = entry.object_depth + usize::from(schema.has("properties"));
        self.entries.push(SiteData { object_depth, ..entry });
        for (keyword, member) in schema.members().iter().enumerate() {
            self.has_addresses |= ["$id", "$anchor", "$dynamicAnchor"].contains(&&*member.name);
            let is_vertex_defs = parent == 0 && member.name == "defs" && self.has_vertex_definitions();
            if !is_vertex_defs
                && !self.setting.target.is_plain_tools()
                && !SHAPING.contains(&gemini::standard_name(member))
            {
                continue;
            }
            let object_depth = if DEFINITIONS.contains(&&*member.name) { 0 } else { object_depth };
            let child = |schema, rank| SiteData { schema, parent, keyword, rank, object_depth };
            match if is_vertex_defs { Holding::Several } else { member.holding() } {
                Holding::One if !is_switch(schema, member) => self.enter(child(member, None)),
                Holding::Several => {
                    for (inner, subschema) in member.children.iter().enumerate() {
                        if !(member.name == "dependencies" && subschema.is(Kind::Array)) {
                            self.enter(child(subschema, Some(inner)));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn resolve_references(&mut self) {
        if !self.entries.iter().any(|entry| entry.schema.has("$ref")) {
            return;
        }
        let indexes: HashMap<*const Json, usize> =
            self.entries.iter().enumerate().map(|(index, entry)| (from_ref(entry.schema), index)).collect();
        // Thousands of references may lead through the same large object.
        let mut members: HashMap<*const Json, HashMap<&str, &Json>> = HashMap::new();
        let mut child = |outer: &'s Json<'a>, name: &str| match outer.kind {
            Kind::Array => outer.children.get(name.parse::<usize>().ok()?),
            _ => members.entry(outer).or_insert_with(|| outer.by_name()).get(name).copied(),
        };
        let is_definition = |index| index == 0 || self.site(index).is_top_definition();
        let resolve = |reference: &'s str| {
            let target = pointer::of_reference(reference)
                .and_then(|way| pointer::follow(&way, self.entries[0].schema, &mut child));
            let referent = match target.map(|target| indexes.get(&from_ref(target)).copied()) {
                Some(Some(index)) if is_definition(index) => Referent::Definition(index),
                Some(index) => Referent::Elsewhere(index),
                None => Referent::Missing,
            };
            (reference, referent)
        };
        self.referents =
            self.entries.iter().filter_map(|entry| entry.schema.text_of("$ref")).map(resolve).collect();
    }

    pub fn has_vertex_definitions(&self) -> bool {
        !self.vertex_definitions.is_empty()
    }

    pub fn site(&'s self, index: usize) -> Site<'s, 'a> {
        Site { inventory: self, index }
    }

    pub fn sites(&'s self) -> impl Iterator<Item = Site<'s, 'a>> {
        (0..self.entries.len()).map(|index| self.site(index))
    }
}

fn is_switch(schema: &Json, member: &Json) -> bool {
    let ends_tuple = member.name == "items" && schema.has("prefixItems") && member.is(Kind::Boolean);
    ends_tuple
        || SWITCHES.contains(&gemini::standard_name(member))
            && (member.is_false() || member.accepts_anything())
}

impl<'s, 'a> std::ops::Deref for Site<'s, 'a> {
    type Target = Json<'a>;

    fn deref(&self) -> &Json<'a> {
        self.schema()
    }
}

impl<'s, 'a> Site<'s, 'a> {
    fn entry(self) -> &'s SiteData<'s, 'a> {
        &self.inventory.entries[self.index]
    }

    pub fn schema(self) -> &'s Json<'a> {
        self.entry().schema
    }

    pub fn is_root(self) -> bool {
        self.index == 0
    }

    pub fn parent(self) -> Option<Site<'s, 'a>> {
        if self.is_root() { None } else { Some(self.inventory.site(self.entry().parent)) }
    }

    /// This subschema, its parent, and so on to the root.
    pub fn lineage(self) -> impl Iterator<Item = Site<'s, 'a>> {
        std::iter::successors(Some(self), |site| site.parent())
    }

    /// The parent's keyword that holds it. Empty for the root.
    pub fn under(self) -> &'s str {
        self.parent().map_or("", |parent| &parent.schema().children[self.entry().keyword].name)
    }

    /// Its index among the subschemas of that keyword, if the keyword holds several.
    pub fn rank(self) -> Option<usize> {
        self.entry().rank
    }

    pub fn is_definition(self) -> bool {
        DEFINITIONS.contains(&self.under())
    }

    pub fn is_top_definition(self) -> bool {
        self.is_definition() && self.entry().parent == 0
    }

    pub fn is_root_property(self) -> bool {
        self.under() == "properties" && self.entry().parent == 0
    }

    pub fn object_depth(self) -> usize {
        self.entry().object_depth
    }

    pub fn referent(self) -> Option<Referent> {
        self.inventory.referents.get(self.text_of("$ref")?).copied()
    }

    /// Whether it has a `"ref": "#/defs/City"`, and the root such a definition.
    pub fn has_vertex_reference(self) -> bool {
        gemini::vertex_reference(&self)
            .is_some_and(|name| self.inventory.vertex_definitions.contains_key(name))
    }

    /// The recursion that this subschema's `$ref` completes, by leading back to a definition on the way here.
    pub fn closed_loop(self) -> Option<&'s Loop> {
        self.inventory.loops.get(&self.index)
    }

    /// See [`Loop::is_back_edge`].
    pub fn is_back_edge(self) -> bool {
        self.closed_loop().is_some_and(|found| found.is_back_edge)
    }

    /// The names of the members that pass a test.
    pub fn keys_where(self, test: impl Fn(&Json) -> bool) -> Vec<&'s str> {
        self.schema().members().iter().filter(|member| test(member)).map(|member| &*member.name).collect()
    }

    /// The child indexes that lead here from the root.
    pub fn route(self) -> Vec<usize> {
        let Some(parent) = self.parent() else { return Vec::new() };
        let mut route = parent.route();
        route.push(self.entry().keyword);
        route.extend(self.rank());
        route
    }

    /// Its JSON Pointer from the root, such as `/properties/age`.
    pub fn pointer(self) -> String {
        let mut pointer = String::new();
        let mut node = self.inventory.entries[0].schema;
        for index in self.route() {
            pointer.push('/');
            match node.kind {
                Kind::Array => pointer.push_str(&index.to_string()),
                _ => pointer.push_str(&pointer_segment(&node.children[index].name)),
            }
            node = &node.children[index];
        }
        pointer
    }
}
