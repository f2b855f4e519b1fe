//! One pass over the answer, which gathers the defaults that can go in now.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::plan::{Filling, Plan};
use super::pointer::Place;
use super::{Filler, Pointer, Warning};
use crate::limits;
use crate::phrases::{quoted, shown};
use crate::report::advice::near::Speller;
use crate::schema::{Compiled, Node, NodeId, Rule};
use crate::text::edit::Replacement;
use crate::text::json::{Kind, Member, PathBudget, PathStep, Value, wtf8};
use crate::text::tree::layout;
use crate::validate::{BYTES_PER_STEP, ENTRIES_PER_STEP, Prober};

/// What looking at one schema is reckoned to cost, in steps of the walk.
const STEPS_PER_SCHEMA: usize = 4;
/// What it is reckoned to cost, in steps of the walk, to put one default in or to say why not.
const STEPS_PER_DEFAULT: usize = 16;

/// The plans that are kept may have this size together. Each mix of branches has a plan of its own.
const KEPT_PLANS_SIZE: usize = 200_000;

/// The schemas of one value: those that surely apply, and those in branches that the value does not decide.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Schemas {
    sure: Vec<NodeId>,
    undecided: Vec<NodeId>,
}

pub struct Round<'f, 's, 'a, 'v> {
    filler: &'f mut Filler<'s, 'a>,
    pub prober: Prober<'s, 'a, 'v>,
    pub replacements: Vec<Replacement>,
    /// A branch lay too deep for this round, so another must follow.
    pub has_deferred: bool,
    /// What went in may call for more: it has members of its own, or may decide a branch.
    pub may_uncover_more: bool,
    /// By a value's schemas, with the branches that it took.
    plans: HashMap<Schemas, Rc<Plan<'s, 'a>>>,
    plans_size: usize,
    warning_paths: PathBudget,
    speller: Speller,
}

impl<'f, 's, 'a: 'v, 'v> Round<'f, 's, 'a, 'v> {
    pub fn run(filler: &'f mut Filler<'s, 'a>, text: &str, root: Value<'v>) -> Self {
        let mut round = Round {
            prober: Prober::new(filler.schema, filler.allowance),
            speller: Speller::with_budget(filler.allowance.steps),
            filler,
            replacements: Vec::new(),
            has_deferred: false,
            may_uncover_more: false,
            plans: HashMap::new(),
            plans_size: 0,
            warning_paths: PathBudget::default(),
        };
        // Each round has read the whole text again.
        round.spend(text.len() / BYTES_PER_STEP);
        round.visit(
            root,
            Schemas { sure: vec![Compiled::ROOT], undecided: Vec::new() },
            0,
            &Place::default(),
        );
        // A misspelt key may have been missed, and a default put in beside it.
        round.filler.is_cut_short |= round.speller.has_run_out;
        round
    }

    /// `branches` is how many were taken on the way here.
    fn visit(&mut self, value: Value<'v>, schemas: Schemas, mut branches: usize, place: &Place<'_, 'v>) {
        if !value.is_container() || schemas.sure.is_empty() && schemas.undecided.is_empty() {
            return;
        }
        let plan = self.plan_for(value, schemas, &mut branches);
        if value.is(Kind::Array) {
            for (index, item) in value.items().enumerate().filter(|(_, item)| item.is_container()) {
                if !self.spend(STEPS_PER_SCHEMA * (plan.items[0].len() + plan.items[1].len())) {
                    return;
                }
                let [sure, undecided] = (plan.items.each_ref())
                    .map(|rules| rules.iter().filter_map(|items| items.schema_at(index)).collect());
                self.visit(
                    item,
                    Schemas { sure, undecided },
                    branches,
                    &place.child(PathStep::Item(index, item)),
                );
            }
        } else {
            self.fill(value, &plan, place);
            for member in value.members().filter(|member| member.value.is_container()) {
                let [sure, undecided] = plan.members.each_ref().map(|rules| rules.schemas_for(member));
                let tries = plan.members[0].tries() + plan.members[1].tries();
                if !self.spend(STEPS_PER_SCHEMA * (tries + sure.len() + undecided.len())) {
                    return;
                }
                self.visit(
                    member.value,
                    Schemas { sure, undecided },
                    branches,
                    &place.child(PathStep::Member(member)),
                );
            }
        }
    }

    /// Says whether the work may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.filler.is_cut_short |= !self.prober.spend(steps);
        !self.filler.is_cut_short
    }

    #[inline(never)]
    fn plan_for(&mut self, value: Value<'v>, mut schemas: Schemas, branches: &mut usize) -> Rc<Plan<'s, 'a>> {
        if let Some(plan) = self.plans.get(&schemas).filter(|plan| !plan.has_choices) {
            return plan.clone();
        }
        let (sure, has_choices) = self.decide(&mut schemas, value, branches);
        self.may_uncover_more |= has_choices;
        self.spend(schemas.undecided.len());
        if let Some(plan) = self.plans.get(&schemas) {
            return plan.clone();
        }
        let schema = self.filler.schema;
        let undecided = schema.possibly_with(schemas.undecided.iter().copied()).collect();
        let most = usize::try_from(self.prober.steps_left()).unwrap_or(usize::MAX) / STEPS_PER_SCHEMA;
        let plan = Rc::new(Plan::new(schema, [sure, undecided], has_choices, most));
        self.spend(STEPS_PER_SCHEMA.saturating_mul(plan.size));
        self.plans_size += plan.size;
        if self.plans_size > KEPT_PLANS_SIZE {
            (self.plans, self.plans_size) = Default::default();
        }
        self.plans.insert(schemas, plan.clone());
        plan
    }

    /// Follows references, and adds to the schemas each branch that the value decides. Gives all the nodes that surely
    /// apply, and whether there was anything to decide.
    fn decide(
        &mut self,
        schemas: &mut Schemas,
        value: Value<'v>,
        branches: &mut usize,
    ) -> (Vec<&'s Node<'a>>, bool) {
        let schema = self.filler.schema;
        let (mut sure, mut seen) = (Vec::new(), HashSet::new());
        let (mut followed, mut has_choices) = (0, false);
        while followed < schemas.sure.len() && !self.filler.is_cut_short {
            let mut fresh: Vec<_> = schema.always_with(schemas.sure[followed..].iter().copied()).collect();
            followed = schemas.sure.len();
            self.spend(STEPS_PER_SCHEMA * fresh.len());
            fresh.retain(|node| seen.insert(node.source.id()));
            sure.extend(&fresh);
            let is_choice = |rule: &&Rule| {
                matches!(rule, Rule::Union(..) | Rule::If { .. } | Rule::DependentSchema { .. })
            };
            let choices: Vec<_> = fresh.iter().flat_map(|node| &node.rules).filter(is_choice).collect();
            if choices.is_empty() {
                break;
            }
            has_choices = true;
            if *branches == self.filler.reach {
                self.has_deferred = true;
                break;
            }
            *branches += 1;
            for rule in choices {
                self.take_branch(rule, value, schemas);
            }
        }
        (sure, has_choices)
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
    #[inline(never)]
    fn fill(&mut self, object: Value<'v>, plan: &Plan<'s, 'a>, place: &Place) {
        if plan.defaults.len() == 0 || !self.spend(plan.defaults.len() + object.len()) {
            return;
        }
        let (mut is_given, mut unnamed) = (vec![false; plan.defaults.len()], Vec::new());
        for member in object.members() {
            match plan.defaults.find(member.name(), 0) {
                Some(index) => is_given[index] = true,
                None if plan.names(member.name()) => {}
                None => unnamed.push(member),
            }
        }
        let mut has_members = object.len() > 0;
        for ((name, filling), _) in plan.defaults.iter().zip(is_given).filter(|(_, is_given)| !is_given) {
            if !self.spend(STEPS_PER_DEFAULT) {
                return;
            }
            let path = place.pointer().child(&wtf8::lossy(name));
            let filling = self.near_key(name, &unnamed).map_or(filling.as_ref().map_err(String::clone), Err);
            match filling.and_then(|filling| self.admit(filling.default, &path).map(|()| filling)) {
                Ok(filling) => {
                    self.insert(object, name, filling, path, has_members);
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
        unnamed.first()?;
        let keys = unnamed.iter().filter_map(|member| Some((member.key.as_str()?, member.key)));
        let near = self.speller.nearest(str::from_utf8(name).ok()?, keys)?;
        Some(format!(
            "The answer has {}, which seems to mean {}. A default would take the place of the model's value.",
            shown(near.candidate),
            quoted(name)
        ))
    }

    fn admit(&self, default: Value<'a>, path: &Pointer) -> Result<(), String> {
        let mut outer = path.digests().skip(1).map(|digest| (default.id(), digest));
        if default.is_container() && outer.any(|place| self.filler.containers.contains(&place)) {
            return Err("This default would repeat inside itself without end.".into());
        }
        if path.depth() + default.depth() > limits::NESTING {
            return Err("This default would nest the data too deeply.".into());
        }
        Ok(())
    }

    fn insert(
        &mut self,
        object: Value,
        name: &[u8],
        filling: &Filling<'a>,
        path: Pointer,
        has_members: bool,
    ) {
        let default = filling.default;
        let edit = layout::add_member(object, name, default, !has_members);
        let Some(room) = self.filler.room.checked_sub(edit.text.len()) else {
            self.filler.is_cut_short = true;
            return;
        };
        self.filler.room = room;
        self.replacements.push(edit.because(&filling.reason));
        if default.is_container() {
            self.may_uncover_more = true;
            self.filler.containers.extend(path.digests().next().map(|digest| (default.id(), digest)));
        }
        self.filler.applied.push((path, default));
    }
}
