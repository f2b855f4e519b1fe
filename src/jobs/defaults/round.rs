//! One pass over the answer, which gathers the defaults that can go in now.

use hashbrown::HashSet;

use super::member_rules::MemberRules;
use super::{Filler, Pointer, Warning};
use crate::limits;
use crate::phrases::{quoted, shown};
use crate::report::advice::near::Speller;
use crate::schema::{Compiled, Items, Node, NodeId, Rule};
use crate::text::edit::Replacement;
use crate::text::json::{Equality, Exact, Kind, Member, PathBudget, Value, wtf8};
use crate::text::tree::layout;
use crate::validate::{BYTES_PER_STEP, ENTRIES_PER_STEP, Prober};

/// What looking at one schema is reckoned to cost, in steps of the walk.
const STEPS_PER_SCHEMA: usize = 4;

/// The schemas of one value: those that surely apply, and those in branches that the value does not decide.
#[derive(Default)]
struct Schemas {
    sure: Vec<NodeId>,
    undecided: Vec<NodeId>,
    /// The branches taken on the way here.
    branches: usize,
}

pub struct Round<'f, 's, 'a, 'v> {
    filler: &'f mut Filler<'s, 'a>,
    pub prober: Prober<'s, 'a, 'v>,
    pub replacements: Vec<Replacement>,
    /// A branch lay too deep for this round, so another must follow.
    pub has_deferred: bool,
    warning_paths: PathBudget,
    speller: Speller,
}

impl<'f, 's, 'a: 'v, 'v> Round<'f, 's, 'a, 'v> {
    pub fn run(filler: &'f mut Filler<'s, 'a>, text: &str, root: Value<'v>) -> Self {
        let mut round = Round {
            prober: Prober::new(filler.schema, filler.allowance),
            filler,
            replacements: Vec::new(),
            has_deferred: false,
            warning_paths: PathBudget::default(),
            speller: Speller::default(),
        };
        // Each round has read the whole text again.
        round.spend(text.len() / BYTES_PER_STEP);
        round.visit(root, Schemas { sure: vec![Compiled::ROOT], ..Schemas::default() }, &Pointer::default());
        round
    }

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
                [sure, undecided].map(|nodes| nodes.into_iter().filter_map(Node::items).collect());
            for (index, item) in value.items().enumerate().filter(|(_, item)| item.is_container()) {
                if !self.spend(sure.len() + undecided.len()) {
                    return;
                }
                let of = |rules: &[&Items]| rules.iter().filter_map(|items| items.schema_at(index)).collect();
                let schemas = Schemas { sure: of(&sure), undecided: of(&undecided), branches };
                self.visit(item, schemas, &pointer.child(&index.to_string()));
            }
        } else {
            let rules = [MemberRules::of(&sure), MemberRules::of(&undecided)];
            self.fill(value, &rules, pointer);
            for member in value.members().filter(|member| member.value.is_container()) {
                if !self.spend(STEPS_PER_SCHEMA * rules.iter().map(|rules| rules.open.len()).sum::<usize>()) {
                    return;
                }
                let [sure, undecided] = rules.each_ref().map(|rules| rules.schemas_for(member));
                let schemas = Schemas { sure, undecided, branches };
                self.visit(member.value, schemas, &pointer.child(&member.key.to_text()));
            }
        }
    }

    /// Says whether the work may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.filler.is_cut_short |= !self.prober.spend(steps);
        !self.filler.is_cut_short
    }

    /// Follows references, and each branch that the value decides. Gives the sure nodes and the undecided ones.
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
            if choices.is_empty() {
                break;
            }
            if schemas.branches == self.filler.reach {
                self.has_deferred = true;
                break;
            }
            schemas.branches += 1;
            for rule in choices {
                self.take_branch(rule, value, schemas);
            }
        }
        (sure, schema.possibly_with(std::mem::take(&mut schemas.undecided)).collect())
    }

    /// Adds the branches of a union or a condition to the value's schemas, as sure or as undecided.
    fn take_branch(&mut self, rule: &Rule, value: Value<'v>, schemas: &mut Schemas) {
        match rule {
            Rule::Union(_, branches) => {
                let passing: Vec<_> =
                    branches.iter().copied().filter(|&branch| self.prober.passes(branch, value)).collect();
                match passing[..] {
                    [only] => schemas.sure.push(only),
                    [] => schemas.undecided.extend(branches),
                    _ => schemas.undecided.extend(passing),
                }
            }
            Rule::If { condition, then, otherwise } => {
                let clause = if self.prober.passes(*condition, value) { then } else { otherwise };
                schemas.sure.extend(clause);
            }
            Rule::DependentSchema { trigger, schema }
                if self.spend(value.len() / ENTRIES_PER_STEP)
                    && trigger.string().is_some_and(|name| value.get(name).is_some()) =>
            {
                schemas.sure.push(*schema);
            }
            _ => {}
        }
    }

    /// Adds the default of each property that the object lacks.
    fn fill(&mut self, object: Value<'v>, [sure, undecided]: &[MemberRules<'s, 'a>; 2], pointer: &Pointer) {
        let mut seen: HashSet<&[u8]> = object.members().map(Member::name).collect();
        let mut has_members = object.len() > 0;
        let is_named = |name| sure.named.get(name).or(undecided.named.get(name)).is_some();
        let unnamed: Vec<_> = object.members().filter(|member| !is_named(member.name())).collect();
        for (name, _) in sure.named.iter().chain(undecided.named.iter()) {
            if !self.spend(1) || !seen.insert(name) {
                continue;
            }
            let Some(default) = self.default_for(sure.declared(name), undecided.declared(name)) else {
                continue;
            };
            let path = pointer.child(&wtf8::lossy(name));
            let default = self.near_key(name, &unnamed).map_or(default, Err);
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

    /// Why no default may go in, if the model seems to have given this property under another spelling. A default
    /// for `currency` beside its `Currency` would make the answer pass with a value that the model did not choose.
    fn near_key(&mut self, name: &[u8], unnamed: &[Member]) -> Option<String> {
        let keys = unnamed.iter().filter_map(|member| Some((member.key.as_str()?, member.key)));
        let near = self.speller.nearest(str::from_utf8(name).ok()?, keys)?;
        Some(format!(
            "The answer has {}, which seems to mean {}. A default would take the place of the model's value.",
            shown(near.candidate),
            quoted(name)
        ))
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

    fn insert(&mut self, object: Value, name: &[u8], default: Value<'a>, path: Pointer, has_members: bool) {
        let edit = layout::add_member(object, name, default, !has_members);
        let Some(room) = self.filler.room.checked_sub(edit.text.len()) else {
            self.filler.is_cut_short = true;
            return;
        };
        self.filler.room = room;
        let reason = format!("Added {} with its default, {}.", quoted(name), shown(default));
        self.replacements.push(edit.because(reason));
        if default.is_container() {
            self.filler.containers.extend(path.digests().next().map(|digest| (default.id(), digest)));
        }
        self.filler.applied.push((path, default));
    }
}
