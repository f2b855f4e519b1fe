//! Remedies for references. Once their targets are defined, each `$ref` is `#` or names a root definition.

use hashbrown::{HashMap, HashSet};

use super::{Mended, Obstacle, Rewriter};
use crate::advice::words::quoted;
use crate::json::{Kind, Paths, Value, ValueId, pointer_segment};
use crate::providers::ChangeEffect::Keeps;
use crate::providers::inventory::{DEFINITIONS, local_pointer};
use crate::providers::tree::Json;
use crate::schema::Compiled;

/// What belongs to a document, and not to the schema at its root.
pub const HEADERS: [&str; 5] = ["$schema", "$id", "id", "$defs", "definitions"];

pub fn reference_to<'a>(pointer: &str) -> Json<'a> {
    Json::object().with("$ref", Json::string(&reference_text(pointer)))
}

fn reference_text(pointer: &str) -> String {
    format!("#{}", pointer.replace('%', "%25").replace('#', "%23"))
}

pub fn pointer_of(schema: &Json) -> Option<String> {
    local_pointer(schema.text_of("$ref")?)
}

pub fn point_at(schema: &mut Json, pointer: &str) {
    schema.set("$ref", Json::string(&reference_text(pointer)));
}

pub fn definition_pointer(container: &str, name: &str) -> String {
    format!("/{container}/{}", pointer_segment(name))
}

/// Gives new definitions names of their own, and adds them to the root.
pub struct NewDefinitions<'a> {
    container: &'static str,
    taken: HashSet<String>,
    /// The last number that was put after each name.
    counts: HashMap<String, usize>,
    added: Vec<(String, Json<'a>)>,
}

impl<'a> NewDefinitions<'a> {
    pub fn of(root: &Json) -> Self {
        let container = if root.has("definitions") && !root.has("$defs") { "definitions" } else { "$defs" };
        let taken = root.list(container).iter().map(|definition| definition.name.to_string()).collect();
        NewDefinitions { container, taken, counts: HashMap::new(), added: Vec::new() }
    }

    /// A free name like this one, and its pointer.
    pub fn reserve(&mut self, wanted: &str) -> (String, String) {
        let plain = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let stem = if plain.is_empty() { "schema".into() } else { plain };
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let count = self.counts.entry(stem.clone()).or_insert(1);
            *count += 1;
            name = format!("{stem}_{count}");
        }
        let pointer = definition_pointer(self.container, &name);
        (name, pointer)
    }

    pub fn fill(&mut self, name: String, schema: Json<'a>) {
        self.added.push((name, schema));
    }

    /// Gives the new definition's pointer.
    pub fn add(&mut self, wanted: &str, schema: Json<'a>) -> String {
        let (name, pointer) = self.reserve(wanted);
        self.fill(name, schema);
        pointer
    }

    /// Leaves a reference in the subschema's place.
    pub fn move_out(&mut self, schema: &mut Json<'a>) -> String {
        let (name, pointer) = self.reserve(&schema.name);
        self.fill(name, schema.replace(reference_to(&pointer)));
        pointer
    }

    pub fn append_to(self, root: &mut Json<'a>) {
        if self.added.is_empty() {
            return;
        }
        let container = root.get_or_add(self.container, Json::object());
        if !container.is(Kind::Object) {
            container.replace(Json::object());
        }
        for (name, schema) in self.added {
            container.push(&name, schema);
        }
    }
}

pub fn without_headers<'a>(root: &Json<'a>) -> Json<'a> {
    let mut body = root.clone();
    body.take_where(&|member| HEADERS.contains(&&*member.name));
    body
}

pub fn definitions_by_pointer<'a>(root: &Json<'a>) -> HashMap<String, Json<'a>> {
    let mut definitions = HashMap::new();
    definitions.insert(String::new(), without_headers(root));
    for container in DEFINITIONS {
        for definition in root.list(container) {
            definitions.insert(definition_pointer(container, &definition.name), definition.clone());
        }
    }
    definitions
}

/// Points each reference to the first pointer of a pair at the second.
pub fn repoint(root: &mut Json, moves: &HashMap<String, String>) {
    root.each_schema(&mut |schema| {
        if let Some(new) = pointer_of(schema).and_then(|old| moves.get(&old)) {
            point_at(schema, new);
        }
    });
}

pub fn pointers_in(schema: &mut Json) -> Vec<String> {
    let mut pointers = Vec::new();
    schema.each_schema(&mut |inner| pointers.extend(pointer_of(inner)));
    pointers
}

/// The pointers of the definitions that neither the root nor one of `kept` leads to.
pub fn unused_definitions(root: &mut Json, kept: &[String]) -> Vec<String> {
    let mut unreached: HashMap<String, Vec<String>> = HashMap::new();
    let mut pending = kept.to_vec();
    pending.extend(pointer_of(root));
    for member in &mut root.children {
        let keyword = member.name.clone();
        for subschema in member.subschemas() {
            if DEFINITIONS.contains(&&*keyword) {
                unreached.insert(definition_pointer(&keyword, &subschema.name), pointers_in(subschema));
            } else {
                pending.extend(pointers_in(subschema));
            }
        }
    }
    while let Some(pointer) = pending.pop() {
        pending.extend(unreached.remove(&pointer).unwrap_or_default());
    }
    unreached.into_keys().collect()
}

/// Removes the definitions that inlining has left unused. Those that the author left so stay.
pub fn remove_orphans(root: &mut Json, idle: &[String]) {
    let orphans: HashSet<String> = unused_definitions(root, idle).into_iter().collect();
    for name in DEFINITIONS {
        let Some(container) = root.get_mut(name) else { continue };
        let removed =
            container.take_where(&|definition| orphans.contains(&definition_pointer(name, &definition.name)));
        if container.children.is_empty() && !removed.is_empty() {
            root.remove(name);
        }
    }
}

/// The state of [`Rewriter::define_targets`].
struct Hoist<'a> {
    /// The targets that are still to be moved.
    pending: HashSet<ValueId>,
    pointers: HashMap<ValueId, String>,
    new: NewDefinitions<'a>,
}

impl<'a> Hoist<'a> {
    fn move_targets_within(&mut self, schema: &mut Json<'a>) {
        schema.each_subschema(&mut |subschema| {
            self.move_targets_within(subschema);
            if let Some(source) = subschema.source.filter(|source| self.pending.remove(&source.id())) {
                self.pointers.insert(source.id(), self.new.move_out(subschema));
            }
        });
        // What is left of a definition that has moved is a reference that nothing uses.
        for name in DEFINITIONS {
            let Some(container) = schema.get_mut(name) else { continue };
            if !container.take_where(&|definition| definition.source.is_none()).is_empty()
                && container.children.is_empty()
            {
                schema.remove(name);
            }
        }
    }
}

impl<'a> Rewriter<'a> {
    /// The compiled schema knows what a provider does not: anchors, addresses and other documents.
    pub(super) fn define_targets(&mut self, root: &mut Json<'a>, compiled: &Compiled<'a>) {
        let mut hoist =
            Hoist { pending: HashSet::new(), pointers: HashMap::new(), new: NewDefinitions::of(root) };
        hoist.pointers.insert(self.original.id(), String::new());
        for container in DEFINITIONS {
            for definition in root.list(container) {
                let pointer = definition_pointer(container, &definition.name);
                hoist.pointers.extend(definition.source.map(|source| (source.id(), pointer)));
            }
        }
        let links: Vec<(Value, Value)> = compiled.references().collect();
        hoist.pending = links
            .iter()
            .map(|(_, target)| target.id())
            .filter(|id| !hoist.pointers.contains_key(id))
            .collect();
        hoist.move_targets_within(root);
        let mut paths = Paths::default();
        for &(_, target) in &links {
            if hoist.pending.remove(&target.id()) {
                let mut copy = Json::read(target);
                hoist.move_targets_within(&mut copy);
                let key = paths.find(target.document().root(), target).keys().last();
                let pointer =
                    hoist.new.add(&key.map(Value::to_text).unwrap_or_default(), without_headers(&copy));
                hoist.pointers.insert(target.id(), pointer);
            }
        }
        hoist.new.append_to(root);
        let targets: HashMap<ValueId, ValueId> =
            links.iter().map(|(written, target)| (written.id(), target.id())).collect();
        root.each_schema(&mut |schema| {
            let written = schema.get("$ref").and_then(|reference| reference.source);
            let Some(pointer) = written.and_then(|written| hoist.pointers.get(targets.get(&written.id())?))
            else {
                return;
            };
            if pointer_of(schema).as_ref() != Some(pointer) {
                let old = quoted(schema.text_of("$ref").unwrap_or_default().as_bytes());
                self.record_in(schema, Keeps, format!("What {old} pointed at is now at \"#{pointer}\"."));
                point_at(schema, pointer);
            }
        });
    }

    /// An address within a schema changes what the references below it mean.
    pub(super) fn remove_inner_addresses(&mut self, root: &mut Json<'a>) {
        root.each_subschema(&mut |subschema| {
            if pointers_in(subschema).is_empty() {
                return;
            }
            subschema.each_schema(&mut |schema| {
                let is_address = |member: &Json| {
                    ["$id", "id"].contains(&&*member.name)
                        && member.is(Kind::String)
                        && !member.text.starts_with('#')
                };
                if !schema.take_where(&is_address).is_empty() {
                    self.record_in(
                        schema,
                        Keeps,
                        "Removed this subschema's address, so that references start at the root.",
                    );
                }
            });
        });
    }

    pub(super) fn join_definitions(&mut self, root: &mut Json<'a>) {
        let Some(container) = root.remove("definitions") else { return };
        let mut new = NewDefinitions::of(root);
        let mut moves = HashMap::new();
        for definition in container.children {
            let name = definition.name.to_string();
            moves.insert(definition_pointer("definitions", &name), new.add(&name, definition));
        }
        new.append_to(root);
        repoint(root, &moves);
        self.record(Keeps, r#"Moved "definitions" into "$defs"."#);
    }

    pub(super) fn isolate_reference(&mut self, schema: &mut Json<'a>, is_recursive: bool) -> Mended {
        if schema.children.iter().any(|member| member.constrains() && member.name != "$ref") {
            return self.join_parts(schema, is_recursive);
        }
        let Some(reference) = schema.get_mut("$ref") else { return Ok(()) };
        let alone = Json::object().with("$ref", reference.clone());
        reference.replace(Json::array(vec![alone]));
        schema.rename("$ref", "anyOf");
        self.record(Keeps, r#"Put "$ref" in an "anyOf" of one branch, so that it stands alone."#);
        Ok(())
    }

    pub(super) fn copy_of_referent(&mut self, reference: &Json) -> Mended<Json<'a>> {
        let Some(definition) =
            local_pointer(&reference.text).and_then(|pointer| self.definitions.get(&pointer))
        else {
            let reference = quoted(reference.text.as_bytes());
            return Err(Obstacle::Unmended(format!(
                "Add the schema that {reference} names: nothing here defines it."
            )));
        };
        self.room = self.room.checked_sub(definition.weight()).ok_or(Obstacle::TooLarge)?;
        Ok(definition.clone())
    }

    pub(super) fn inline_all(&mut self, root: &mut Json<'a>) -> Mended {
        let before = self.changes.len();
        self.unroll(root)?;
        if self.changes.len() > before {
            return Ok(());
        }
        self.inline_within(root)
    }

    fn inline_within(&mut self, schema: &mut Json<'a>) -> Mended {
        for container in schema.take_where(&|member| DEFINITIONS.contains(&&*member.name)) {
            self.record_in(
                schema,
                Keeps,
                format!("Removed \"{}\": each reference is written out.", container.name),
            );
        }
        if let Some(reference) = schema.text_of("$ref") {
            self.record_in(schema, Keeps, format!("Wrote out {}.", quoted(reference.as_bytes())));
            self.expand(schema)?;
        }
        let mut outcome = Ok(());
        schema.each_subschema(&mut |subschema| {
            if outcome.is_ok() {
                outcome = self.nested(&mut |rewriter| rewriter.inline_within(subschema));
            }
        });
        outcome
    }
}
