//! Applies each rule of a node to a value.
//!
//! There is one path for each keyword. Asking only whether a value passes is the same walk with room
//! for no violation, so that the first one stops it.

use std::cmp::Ordering;

use hashbrown::HashMap;

use super::{Allowance, Findings, Halt, Problem, Violation};
use crate::json::{Kind, Value, wtf8};
use crate::limits::{self, Limit};
use crate::schema::{Compiled, Keyword, NodeId, Pattern, ResourceId, Rule, Unmatchable};

/// Ends the walk: there is no room for more violations, or `Findings::halt` says why.
pub struct Stop;

pub type Flow<T = ()> = Result<T, Stop>;

/// Which of a container's children some keyword has evaluated. Kept only below `unevaluated*`.
pub type Evaluated<'m> = Option<&'m mut [bool]>;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    List,
    /// A short list, for a branch that was not meant.
    Glance,
    Probe,
}

pub struct Walk<'s, 'a, 'v> {
    pub schema: &'s Compiled<'a>,
    pub found: Findings<'s, 'a, 'v>,
    pub mode: Mode,
    /// The walk stops when there are more violations than this.
    pub room: usize,
    allowance: Allowance,
    depth: usize,
    /// The target and value of each reference being followed.
    references: Vec<(NodeId, u32)>,
    /// The resources entered, outermost first. Kept only if the schema has dynamic references.
    scope: Vec<ResourceId>,
    pub open_unions: usize,
    /// The passing branches of each union met inside another, by first branch and value.
    pub union_results: HashMap<(NodeId, u32), [Option<usize>; 2]>,
}

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance) -> Self {
        Walk {
            schema,
            found: Findings::default(),
            mode: Mode::List,
            room: allowance.violations,
            allowance,
            depth: 0,
            references: Vec::new(),
            scope: Vec::new(),
            open_unions: 0,
            union_results: HashMap::new(),
        }
    }

    pub fn list(mut self, value: Value<'v>) -> Findings<'s, 'a, 'v> {
        let _ = self.visit(Compiled::ROOT, value, None);
        let mut found = self.found;
        found.is_truncated = found.violations.len() > self.room;
        found.violations.sort_by_cached_key(Violation::identity);
        found.violations.dedup_by_key(|violation| violation.identity());
        found.violations.truncate(self.room);
        found
    }

    /// Runs a part of the walk in another mode, and says whether it ran to its end.
    #[inline]
    pub fn aside(&mut self, mode: Mode, room: usize, walk: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        let outer = (self.mode, self.room, self.depth, self.open_unions);
        let (references, scope) = (self.references.len(), self.scope.len());
        (self.mode, self.room) = (mode, room);
        let finished = walk(self).is_ok();
        (self.mode, self.room, self.depth, self.open_unions) = outer;
        self.references.truncate(references);
        self.scope.truncate(scope);
        if self.found.halt.is_some() { Err(Stop) } else { Ok(finished) }
    }

    /// Whether the value passes. What a failed schema evaluated does not count.
    pub fn probe(&mut self, node: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow<bool> {
        let Some(evaluated) = evaluated else {
            return self.aside(Mode::Probe, 0, |walk| walk.visit(node, value, None));
        };
        self.spend(evaluated.len())?;
        let mut own = evaluated.to_vec();
        let passed = self.aside(Mode::Probe, 0, |walk| walk.visit(node, value, Some(&mut own)))?;
        if passed {
            evaluated.copy_from_slice(&own);
        }
        Ok(passed)
    }

    #[inline]
    pub fn report(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: impl FnOnce() -> Problem<'s, 'a, 'v>,
    ) -> Flow {
        if self.mode == Mode::Probe {
            return Err(Stop);
        }
        self.keep(node, keyword, value, problem())
    }

    #[cold]
    fn keep(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: Problem<'s, 'a, 'v>,
    ) -> Flow {
        self.found.violations.push(Violation { value, node, keyword, problem, other_branches: Vec::new() });
        if self.found.violations.len() > self.room { Err(Stop) } else { Ok(()) }
    }

    #[cold]
    fn halt(&mut self, halt: Halt<'v>) -> Stop {
        self.found.halt = Some(halt);
        Stop
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Flow {
        let left = self.allowance.steps.checked_sub(steps as u64);
        self.allowance.steps = left.ok_or_else(|| self.halt(Halt::Limit(Limit::Steps)))?;
        Ok(())
    }

    #[inline(always)]
    pub fn visit(&mut self, id: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow {
        if self.found.visits == self.allowance.visits {
            return Err(self.halt(Halt::Limit(Limit::Visits(self.allowance.visits))));
        }
        self.found.visits += 1;
        let node = &self.schema[id];
        if !node.admits_type_of(value) {
            self.report(id, Some(Keyword::Type), value, || Problem::Type(node.types))?;
        }
        if node.rules.is_empty() {
            Ok(())
        } else if node.has_unevaluated {
            self.apply_rules_with_own_record(id, value, evaluated)
        } else {
            self.apply_rules(id, value, evaluated)
        }
    }

    #[inline(never)]
    fn apply_rules(&mut self, id: NodeId, value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        let node = &self.schema[id];
        self.spend(1 + node.rules.len())?;
        if self.depth == limits::WALK_DEPTH {
            return Err(self.halt(Halt::Limit(Limit::WalkDepth)));
        }
        self.depth += 1;
        let scope = self.scope.len();
        if self.schema.has_dynamic_references && self.scope.last() != Some(&node.resource) {
            self.scope.push(node.resource);
        }
        let (kind, is_open) = (value.kind(), value.is_open());
        for rule in node.rules.iter().filter(|rule| !is_open || holds_for_a_beginning(rule)) {
            self.apply(id, rule, value, kind, evaluated.as_deref_mut())?;
        }
        self.scope.truncate(scope);
        self.depth -= 1;
        Ok(())
    }

    /// `unevaluated*` sees what its own schema evaluates, and not what that schema's siblings do.
    #[cold]
    fn apply_rules_with_own_record(&mut self, id: NodeId, value: Value<'v>, outer: Evaluated) -> Flow {
        let mut own = vec![false; value.len()];
        self.apply_rules(id, value, Some(&mut own))?;
        outer.unwrap_or_default().iter_mut().zip(own).for_each(|(outer, own)| *outer |= own);
        Ok(())
    }

    #[inline]
    fn apply(
        &mut self,
        id: NodeId,
        rule: &'s Rule<'a>,
        value: Value<'v>,
        kind: Kind,
        mut evaluated: Evaluated,
    ) -> Flow {
        let (keyword, holds) = match (rule, kind) {
            (Rule::Never, _) => return self.report(id, None, value, || Problem::Breaks(rule)),
            (Rule::Ref(link), _) => return self.follow(self.schema.target(*link), value, evaluated),
            (Rule::DynamicRef(link, anchor), _) => {
                let target = self.schema.target(*link).map(|target| self.dynamic_target(target, anchor));
                return self.follow(target, value, evaluated);
            }
            (Rule::AllOf(schemas), _) => {
                self.spend(schemas.len())?;
                return schemas
                    .iter()
                    .try_for_each(|&schema| self.visit(schema, value, evaluated.as_deref_mut()));
            }
            (Rule::Union(keyword, branches), _) => {
                return self.union(id, *keyword, branches, value, evaluated);
            }
            (Rule::If { condition, then, otherwise }, _) => {
                let clause =
                    if self.probe(*condition, value, evaluated.as_deref_mut())? { then } else { otherwise };
                return clause.map_or(Ok(()), |clause| self.visit(clause, value, evaluated));
            }
            (Rule::Const(_) | Rule::Enum(..), _) => {
                self.spend(value.len())?;
                let keyword = if matches!(rule, Rule::Const(_)) { Keyword::Const } else { Keyword::Enum };
                return if rule.lists(value) {
                    Ok(())
                } else {
                    self.report(id, Some(keyword), value, || Problem::NotListed(vec![rule]))
                };
            }
            (Rule::Not(schema), _) => (Keyword::Not, !self.probe(*schema, value, None)?),
            (&Rule::Bound { keyword, limit, double, is_upper, is_exclusive }, Kind::Number) => {
                let order = value.number().map_or(Ordering::Equal, |number| number.compare(limit, double));
                (keyword, if order.is_eq() { !is_exclusive } else { order.is_lt() == is_upper })
            }
            (Rule::MultipleOf(_, divisor), Kind::Number) => {
                self.spend(value.range().len() + divisor.significant_digits())?;
                (
                    Keyword::MultipleOf,
                    value.number().is_some_and(|number| number.to_decimal().is_multiple_of(divisor)),
                )
            }
            (&Rule::Size { keyword, of, limit, is_upper }, _) if kind == of => {
                let string = value.string();
                self.spend(string.map_or(0, |string| string.len().min(limit) / 16))?;
                let order = string
                    .map_or_else(|| value.len().cmp(&limit), |string| wtf8::compare_length(string, limit));
                (keyword, if is_upper { order.is_le() } else { order.is_ge() })
            }
            (Rule::Pattern(pattern), Kind::String) => (Keyword::Pattern, self.matches(pattern, value)?),
            (Rule::Format(format), Kind::String) => {
                self.spend(value.range().len() / 8)?;
                (Keyword::Format, value.as_str().is_some_and(|text| format.admits(text)))
            }
            (Rule::Members(members), Kind::Object) => return self.members(id, members, value, evaluated),
            (_, Kind::Array) => return self.apply_to_array(id, rule, value, evaluated),
            (_, Kind::Object) => return self.apply_to_object(id, rule, value, evaluated),
            _ => return Ok(()),
        };
        if holds { Ok(()) } else { self.report(id, Some(keyword), value, || Problem::Breaks(rule)) }
    }

    /// If the target itself is such an anchor, the outermost one of its name in scope takes its place.
    fn dynamic_target(&self, target: NodeId, anchor: &[u8]) -> NodeId {
        let in_resource = |resource| self.schema.dynamic_anchor(resource, anchor);
        let is_dynamic = in_resource(self.schema[target].resource) == Some(target);
        self.scope.iter().filter(|_| is_dynamic).find_map(|&resource| in_resource(resource)).unwrap_or(target)
    }

    fn follow(&mut self, target: Option<NodeId>, value: Value<'v>, evaluated: Evaluated) -> Flow {
        let Some(target) = target else { return Ok(()) };
        let chain = self.references.iter().rev().take_while(|(_, on)| *on == value.index()).count();
        let followed = &self.references[self.references.len() - chain..];
        if let Some(start) = followed.iter().position(|(earlier, _)| *earlier == target) {
            let nodes = followed[start..].iter().map(|(node, _)| *node).collect();
            return Err(self.halt(Halt::Loop(nodes)));
        }
        if chain == self.allowance.reference_chain {
            return Err(self.halt(Halt::Limit(Limit::ReferenceChain(chain))));
        }
        self.spend(chain / 8)?;
        self.references.push((target, value.index()));
        self.visit(target, value, evaluated)?;
        self.references.pop();
        Ok(())
    }

    pub fn matches(&mut self, pattern: &Pattern, string: Value<'v>) -> Flow<bool> {
        self.spend(4 + string.range().len() / 8)?;
        pattern.matches(string).map_err(|cause| {
            self.halt(match cause {
                Unmatchable::TooLarge => Halt::Limit(Limit::PatternSize),
                Unmatchable::LoneSurrogate => Halt::Unmatchable(string),
            })
        })
    }
}

/// Whether a value that was cut off and breaks this rule would break it however it had gone on.
fn holds_for_a_beginning(rule: &Rule) -> bool {
    matches!(
        rule,
        Rule::Never
            | Rule::Ref(_)
            | Rule::DynamicRef(..)
            | Rule::AllOf(_)
            | Rule::Union(..)
            | Rule::Size { is_upper: true, .. }
            | Rule::Items(_)
            | Rule::Members(_)
            | Rule::PropertyNames(_)
    )
}

pub fn mark(evaluated: &mut Evaluated, child: usize) {
    if let Some(evaluated) = evaluated {
        evaluated[child] = true;
    }
}
