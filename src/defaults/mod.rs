//! Fills in a schema's explicit `default`s, as edits to the answer's text.
//!
//! It works in rounds, because a default can have defaults inside it, or decide a branch. So the defaults
//! outside any branch go in first, then those one branch deep, and so on.

mod pointer;

use hashbrown::HashSet;
use serde::Serialize;

pub use pointer::Pointer;

use crate::advice::words::{quoted, shown};
use crate::edit::Replacement;
use crate::json::{self, Equality, Exact, Kind, Member, PathBudget, Value, ValueId, wtf8};
use crate::limits;
use crate::schema::{Compiled, Items, Members, NameTable, Node, NodeId, Rule};
use crate::validate::{Allowance, Prober};

/// What looking at one schema is reckoned to cost, in steps of the walk.
const STEPS_PER_SCHEMA: usize = 4;

/// A default that was left out.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Warning {
    /// An RFC 6901 pointer to where it would have gone.
    pub path: String,
    /// Why it did not.
    pub message: String,
}

pub struct Filler<'s, 'a> {
    schema: &'s Compiled<'a>,
    /// Its steps are for all rounds together.
    allowance: Allowance,
    /// How many branches within each other this round may take.
    reach: usize,
    /// Bytes that may still be added.
    room: usize,
    /// Each default so far, with its pointer.
    pub applied: Vec<(Pointer, Value<'a>)>,
    /// The digests of the pointers at which each default that is a container went in, to notice one that recurs in itself.
    containers: HashSet<(ValueId, u64)>,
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

/// What some schemas say of an object's members, gathered so that a name is looked up once and not in each.
struct MemberRules<'s, 'a> {
    /// The schemas of each name.
    named: NameTable<'a, Vec<NodeId>>,
    /// The rules that may apply to a member that they do not name.
    open: Vec<&'s Members<'a>>,
}

impl<'s, 'a> MemberRules<'s, 'a> {
    fn of(nodes: &[&'s Node<'a>]) -> Self {
        let all = nodes.iter().filter_map(|node| node.members());
        let mut named =
            NameTable::<Vec<_>>::with_capacity(all.clone().map(|members| members.properties.len()).sum());
        for (name, property) in all.clone().flat_map(|members| members.properties.iter()) {
            let place = named.find(name, 0).unwrap_or_else(|| named.push(name, Vec::new()));
            named[place].extend(property.schema);
        }
        let open =
            all.filter(|members| members.additional.is_some() || !members.patterns.is_empty()).collect();
        MemberRules { named, open }
    }

    fn declared(&self, name: &[u8]) -> &[NodeId] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    fn schemas_for(&self, member: Member) -> Vec<NodeId> {
        let mut schemas = self.declared(member.name()).to_vec();
        schemas.extend(self.open.iter().flat_map(|members| members.schemas_for(member.key)));
        let mut seen = HashSet::new();
        schemas.retain(|&schema| seen.insert(schema));
        schemas
    }
}

struct Round<'f, 's, 'a, 'v> {
    filler: &'f mut Filler<'s, 'a>,
    prober: Prober<'s, 'a, 'v>,
    replacements: Vec<Replacement>,
    has_deferred: bool,
    warning_paths: PathBudget,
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
    pub fn round(&mut self, text: &str) -> Option<Vec<Replacement>> {
        if self.is_cut_short {
            return None;
        }
        let reading = json::read(text);
        self.warnings.clear();
        let mut round = Round {
            prober: Prober::new(self.schema, self.allowance),
            filler: self,
            replacements: Vec::new(),
            has_deferred: false,
            warning_paths: PathBudget::default(),
        };
        round.spend(text.len() / 8);
        round.visit(
            reading.value()?,
            Schemas { sure: vec![Compiled::ROOT], ..Schemas::default() },
            &Pointer::default(),
        );
        let Round { prober, replacements, has_deferred, .. } = round;
        self.allowance.steps = prober.steps_left();
        if replacements.is_empty() {
            self.reach += 1;
        }
        // After a halt, branches were judged wrongly.
        self.is_cut_short |= prober.halt().is_some();
        if self.is_cut_short {
            self.applied.truncate(self.applied.len() - replacements.len());
            self.warnings.push(Warning {
                path: String::new(),
                message: "A limit was reached, so not every default was filled in.".into(),
            });
        }
        Some(replacements)
            .filter(|replacements| (has_deferred || !replacements.is_empty()) && !self.is_cut_short)
    }
}

impl<'s, 'a: 'v, 'v> Round<'_, 's, 'a, 'v> {
    fn visit(&mut self, value: Value<'v>, mut schemas: Schemas, pointer: &Pointer) {
        if !value.is_container()
            || self.filler.is_cut_short
            || schemas.sure.is_empty() && schemas.undecided.is_empty()
        {
            return;
        }
        let (sure, undecided) = self.decide(&mut schemas, value);
        self.spend(STEPS_PER_SCHEMA * (sure.len() + undecided.len()));
        let branches = schemas.branches;
        if value.is(Kind::Array) {
            let [sure, undecided]: [Vec<_>; 2] =
                [sure, undecided].map(|nodes| nodes.iter().filter_map(|node| node.items()).collect());
            for (index, item) in value.items().enumerate().filter(|(_, item)| item.is_container()) {
                if !self.spend(sure.len() + undecided.len()) {
                    return;
                }
                let of = |rules: &[&Items]| rules.iter().filter_map(|items| items.schema_at(index)).collect();
                let schemas = Schemas { sure: of(&sure), undecided: of(&undecided), branches };
                self.visit(item, schemas, &pointer.child(&index.to_string()));
            }
            return;
        }
        let (sure, undecided) = (MemberRules::of(&sure), MemberRules::of(&undecided));
        self.fill(value, &sure, &undecided, pointer);
        for member in value.members().filter(|member| member.value.is_container()) {
            if !self.spend(STEPS_PER_SCHEMA * (sure.open.len() + undecided.open.len())) {
                return;
            }
            let schemas = Schemas {
                sure: sure.schemas_for(member),
                undecided: undecided.schemas_for(member),
                branches,
            };
            self.visit(member.value, schemas, &pointer.child(&member.key.to_text()));
        }
    }

    /// Says whether the work may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.filler.is_cut_short |= !self.prober.spend(steps);
        !self.filler.is_cut_short
    }

    /// Follows references, and each branch that the value decides.
    fn decide(&mut self, schemas: &mut Schemas, value: Value<'v>) -> (Vec<&'s Node<'a>>, Vec<&'s Node<'a>>) {
        let schema = self.filler.schema;
        let mut sure: Vec<&Node<'a>> = Vec::new();
        let mut seen = HashSet::new();
        while !schemas.sure.is_empty() && !self.filler.is_cut_short {
            let mut fresh: Vec<_> = schema.always_with(std::mem::take(&mut schemas.sure)).collect();
            self.spend(fresh.len());
            fresh.retain(|node| seen.insert(node.source.id()));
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
                        if self.spend(value.len() / 8)
                            && trigger.string().is_some_and(|name| value.get(name).is_some()) =>
                    {
                        schemas.sure.push(*schema);
                    }
                    _ => {}
                }
            }
        }
        (sure, schema.possibly_with(std::mem::take(&mut schemas.undecided)).collect())
    }

    fn fill(
        &mut self,
        object: Value<'v>,
        sure: &MemberRules<'s, 'a>,
        undecided: &MemberRules<'s, 'a>,
        pointer: &Pointer,
    ) {
        let mut seen: HashSet<&[u8]> = object.members().map(Member::name).collect();
        let mut has_members = object.len() > 0;
        for (name, _) in sure.named.iter().chain(undecided.named.iter()) {
            if !self.spend(1) || !seen.insert(name) {
                continue;
            }
            let Some(default) = self.default_for(sure.declared(name), undecided.declared(name)) else {
                continue;
            };
            let path = pointer.child(&wtf8::lossy(name));
            match default.and_then(|default| self.admit(default, &path)) {
                Ok(default) => {
                    self.insert(object, name, default, path, has_members);
                    has_members = true;
                }
                Err(message)
                    if self.filler.warnings.len() < limits::VIOLATIONS
                        && self.warning_paths.take(path.bytes()) =>
                {
                    self.filler.warnings.push(Warning { path: path.written(), message });
                }
                Err(_) => {}
            }
        }
    }

    /// The default that these schemas of a property give, if any does, or why it cannot be used.
    fn default_for(&mut self, sure: &[NodeId], undecided: &[NodeId]) -> Option<Result<Value<'a>, String>> {
        let schema = self.filler.schema;
        let defaults = self.defaults_in(schema.always_with(sure.iter().copied()));
        let Some(&first) = defaults.first() else {
            let in_branch = *self.defaults_in(schema.possibly_with([sure, undecided].concat())).first()?;
            return Some(Err(format!(
                "The default {} is in a branch that the data does not decide.",
                shown(in_branch)
            )));
        };
        Some(match defaults[1..].iter().find(|&&other| !Exact::equal(first, other)) {
            Some(&other) => Err(format!("The defaults {} and {} conflict.", shown(first), shown(other))),
            None => Ok(first),
        })
    }

    fn defaults_in(&mut self, nodes: impl Iterator<Item = &'s Node<'a>>) -> Vec<Value<'a>> {
        nodes.take_while(|_| self.spend(1)).filter_map(|node| node.source.get("default")).collect()
    }

    fn admit(&self, default: Value<'a>, path: &Pointer) -> Result<Value<'a>, String> {
        let mut outer = path.digests().skip(1).map(|digest| (default.id(), digest));
        if default.is_container() && outer.any(|place| self.filler.containers.contains(&place)) {
            return Err("This default would repeat inside itself without end.".into());
        }
        if path.depth() + default.depth() > limits::NESTING {
            return Err("This default would nest the data too deeply.".into());
        }
        Ok(default)
    }

    /// Adds a last member, set apart as the object's first one is.
    fn insert(&mut self, object: Value, name: &[u8], default: Value<'a>, path: Pointer, has_members: bool) {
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
        self.replacements.push(Replacement::new(end..end, text).because(format!(
            "Added {} with its default, {}.",
            quoted(name),
            shown(default)
        )));
        if default.is_container() {
            self.filler.containers.extend(path.digests().next().map(|digest| (default.id(), digest)));
        }
        self.filler.applied.push((path, default));
    }
}
