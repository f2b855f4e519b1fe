//! Fills in a schema's explicit `default`s, as edits to the answer's text.
//!
//! It works in rounds, because a default can have defaults inside it, or decide a branch. So the defaults
//! outside any branch go in first, then those one branch deep, and so on.

use serde::Serialize;

use crate::advice::words::{quoted, shown};
use crate::json::{self, Equality, Exact, Kind, Value, ValueId, pointer_segment, wtf8};
use crate::limits;
use crate::paste::Rewrite;
use crate::schema::{Compiled, Node, NodeId, Rule};
use crate::validate::{Allowance, Prober};

/// A default that was left out.
#[derive(Debug, Serialize)]
pub struct Warning {
    /// An RFC 6901 pointer to where it would have gone.
    pub path: String,
    /// Why it did not.
    pub message: String,
}

pub struct Filler<'s, 'a> {
    schema: &'s Compiled<'a>,
    allowance: Allowance,
    /// How many branches within each other this round may take.
    reach: usize,
    /// Bytes that may still be added.
    room: usize,
    /// Each default so far, with its pointer.
    pub applied: Vec<(String, Value<'a>)>,
    /// The pointers at which each default that is a container went in, to notice one that recurs in itself.
    containers: hashbrown::HashSet<(ValueId, String)>,
    pub warnings: Vec<Warning>,
    pub is_cut_short: bool,
}

/// The schemas of one value: those that surely apply, and those in branches that the value does not decide.
#[derive(Default)]
struct Schemas {
    sure: Vec<NodeId>,
    undecided: Vec<NodeId>,
    /// The branches taken on the way here.
    branches: usize,
}

struct Round<'f, 's, 'a, 'v> {
    filler: &'f mut Filler<'s, 'a>,
    prober: Prober<'s, 'a, 'v>,
    rewrites: Vec<Rewrite>,
    has_deferred: bool,
}

impl<'s, 'a> Filler<'s, 'a> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance, room: usize) -> Self {
        Filler {
            schema,
            allowance,
            reach: 0,
            room,
            applied: Vec::new(),
            containers: Default::default(),
            warnings: Vec::new(),
            is_cut_short: false,
        }
    }

    /// The next edits to `text`, which must be JSON. Nothing once all are made.
    pub fn round(&mut self, text: &str) -> Option<Vec<Rewrite>> {
        if self.is_cut_short {
            return None;
        }
        let reading = json::read(text);
        self.warnings.clear();
        let mut round = Round {
            prober: Prober::new(self.schema, self.allowance),
            filler: self,
            rewrites: Vec::new(),
            has_deferred: false,
        };
        round.visit(
            reading.value()?,
            Schemas { sure: vec![Compiled::ROOT], ..Schemas::default() },
            &mut String::new(),
        );
        let Round { prober, rewrites, has_deferred, .. } = round;
        self.reach += usize::from(rewrites.is_empty());
        // After a halt, branches were judged wrongly.
        self.is_cut_short |= prober.halt().is_some();
        if self.is_cut_short {
            self.applied.truncate(self.applied.len() - rewrites.len());
            self.warnings.push(Warning {
                path: String::new(),
                message: "A limit was reached, so not every default was filled in.".into(),
            });
        }
        Some(rewrites).filter(|rewrites| (has_deferred || !rewrites.is_empty()) && !self.is_cut_short)
    }
}

impl<'s, 'a: 'v, 'v> Round<'_, 's, 'a, 'v> {
    fn visit(&mut self, value: Value<'v>, mut schemas: Schemas, pointer: &mut String) {
        if !value.is_container()
            || self.filler.is_cut_short
            || schemas.sure.is_empty() && schemas.undecided.is_empty()
        {
            return;
        }
        let (sure, undecided) = self.decide(&mut schemas, value);
        let branches = schemas.branches;
        self.fill(value, &sure, &undecided, pointer);
        let length = pointer.len();
        for (index, item) in value.items().enumerate() {
            let of = |nodes: &[&Node<'a>]| {
                nodes.iter().filter_map(|node| node.items()?.schema_at(index)).collect()
            };
            pointer.push_str(&format!("/{index}"));
            self.visit(item, Schemas { sure: of(&sure), undecided: of(&undecided), branches }, pointer);
            pointer.truncate(length);
        }
        for member in value.members().filter(|member| member.value.is_container()) {
            let of = |nodes: &[&Node<'a>]| {
                nodes
                    .iter()
                    .filter_map(|node| node.members())
                    .flat_map(|members| members.schemas_for(member.key))
                    .collect()
            };
            pointer.extend(["/", &pointer_segment(&member.key.to_text())]);
            self.visit(
                member.value,
                Schemas { sure: of(&sure), undecided: of(&undecided), branches },
                pointer,
            );
            pointer.truncate(length);
        }
    }

    /// Follows references, and each branch that the value decides.
    fn decide(&mut self, schemas: &mut Schemas, value: Value<'v>) -> (Vec<&'s Node<'a>>, Vec<&'s Node<'a>>) {
        let schema = self.filler.schema;
        let mut sure: Vec<&Node<'a>> = Vec::new();
        while !schemas.sure.is_empty() {
            let is_new = |node: &&Node<'a>| !sure.iter().any(|known| std::ptr::eq(*known, *node));
            let fresh: Vec<_> =
                schema.always_with(std::mem::take(&mut schemas.sure)).filter(is_new).collect();
            sure.extend(&fresh);
            let is_choice = |rule: &&Rule| {
                matches!(rule, Rule::Union(..) | Rule::If { .. } | Rule::DependentSchema { .. })
            };
            let choices: Vec<_> = fresh.iter().flat_map(|node| &node.rules).filter(is_choice).collect();
            if !choices.is_empty() && schemas.branches == self.filler.reach {
                self.has_deferred = true;
                break;
            }
            schemas.branches += usize::from(!choices.is_empty());
            for rule in choices {
                match rule {
                    Rule::Union(_, branches) => {
                        let passing: Vec<_> = branches
                            .iter()
                            .copied()
                            .filter(|&branch| self.prober.passes(branch, value))
                            .collect();
                        match passing[..] {
                            [only] => schemas.sure.push(only),
                            [] => schemas.undecided.extend(branches),
                            _ => schemas.undecided.extend(passing),
                        }
                    }
                    Rule::If { condition, then, otherwise } => schemas
                        .sure
                        .extend(if self.prober.passes(*condition, value) { then } else { otherwise }),
                    Rule::DependentSchema { trigger, schema }
                        if trigger.string().is_some_and(|name| value.get(name).is_some()) =>
                    {
                        schemas.sure.push(*schema);
                    }
                    _ => {}
                }
            }
        }
        (sure, schema.possibly_with(std::mem::take(&mut schemas.undecided)).collect())
    }

    fn property_schemas(name: &[u8], nodes: &[&Node<'a>]) -> Vec<NodeId> {
        nodes.iter().filter_map(|node| node.members()?.properties.get(name)?.schema).collect()
    }

    fn defaults_for(&self, name: &[u8], nodes: &[&Node<'a>]) -> Vec<Value<'a>> {
        self.filler
            .schema
            .always_with(Self::property_schemas(name, nodes))
            .filter_map(|node| node.source.get("default"))
            .collect()
    }

    fn fill(&mut self, object: Value<'v>, sure: &[&Node<'a>], undecided: &[&Node<'a>], pointer: &str) {
        let mut seen: hashbrown::HashSet<&[u8]> = object.members().map(|member| member.name()).collect();
        let declared = sure
            .iter()
            .chain(undecided)
            .filter_map(|node| node.members())
            .flat_map(|members| members.properties.iter());
        let mut has_members = object.len() > 0;
        for (name, _) in declared.filter(|(name, _)| object.is(Kind::Object) && seen.insert(name)) {
            let path = format!("{pointer}/{}", pointer_segment(&wtf8::lossy(name)));
            match self.default_at(name, &path, sure, undecided) {
                Ok(Some(default)) => {
                    self.insert(object, name, default, path, has_members);
                    has_members = true;
                }
                Ok(None) => {}
                Err(message) => self.filler.warnings.extend(
                    (self.filler.warnings.len() < limits::VIOLATIONS).then_some(Warning { path, message }),
                ),
            }
        }
    }

    fn default_at(
        &self,
        name: &[u8],
        path: &str,
        sure: &[&Node<'a>],
        undecided: &[&Node<'a>],
    ) -> Result<Option<Value<'a>>, String> {
        let defaults = self.defaults_for(name, sure);
        let Some(&first) = defaults.first() else {
            let possible =
                [Self::property_schemas(name, sure), Self::property_schemas(name, undecided)].concat();
            let in_branch =
                self.filler.schema.possibly_with(possible).find_map(|node| node.source.get("default"));
            return in_branch.map_or(Ok(None), |default| {
                Err(format!("The default {} is in a branch that the data does not decide.", shown(default)))
            });
        };
        if let Some(&other) = defaults.iter().find(|&&other| !Exact::equal(first, other)) {
            return Err(format!("The defaults {} and {} conflict.", shown(first), shown(other)));
        }
        let mut outer = path.match_indices('/').map(|(end, _)| (first.id(), path[..end].to_string()));
        if first.is_container() && outer.any(|place| self.filler.containers.contains(&place)) {
            return Err("This default would repeat inside itself without end.".into());
        }
        if path.matches('/').count() + first.depth() > limits::NESTING {
            return Err("This default would nest the data too deeply.".into());
        }
        Ok(Some(first))
    }

    /// Adds a last member, set apart as the object's first one is.
    fn insert(&mut self, object: Value, name: &[u8], default: Value<'a>, path: String, has_members: bool) {
        let inside = &object.source()[1..object.source().len() - 1];
        let indent = &inside[..inside.len() - inside.trim_start().len()];
        let separator = match (has_members, object.len() > 0 && indent.contains('\n')) {
            (false, _) => String::new(),
            (true, true) => format!(",{indent}"),
            (true, false) => ", ".into(),
        };
        let text = format!("{separator}{}: {}", wtf8::quote(name), default.to_json());
        let Some(room) = self.filler.room.checked_sub(text.len()) else {
            return self.filler.is_cut_short = true;
        };
        self.filler.room = room;
        let end = object.range().start + 1 + inside.trim_end().len();
        self.rewrites.push(Rewrite::new(end..end, text).because(format!(
            "Added {} with its default, {}.",
            quoted(name),
            shown(default)
        )));
        if default.is_container() {
            self.filler.containers.insert((default.id(), path.clone()));
        }
        self.filler.applied.push((path, default));
    }
}
