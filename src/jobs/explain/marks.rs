//! Which line of an explanation each violation belongs to.
//!
//! A rule can be on several lines, since fields and branches share definitions. So the way to it is followed from
//! the root, along the violation's path, and at each union into the branch that the violations were listed for.

use hashbrown::{HashMap, HashSet};

use super::ExplainedNode;
use super::subschemas::Reach;
use crate::schema::{Compiled, Rule};
use crate::text::json::{PathStep, Paths, Value, wtf8};
use crate::validate::{Allowance, Prober, Problem, RawViolation};

pub fn mark<'a>(
    lines: &mut [ExplainedNode],
    schema: &Compiled<'a>,
    root: Value,
    violations: &[RawViolation],
    allowance: Allowance,
) {
    let mut finder = Finder {
        children: children_of(lines),
        lines,
        schema,
        prober: Prober::new(schema, allowance),
        meant: HashMap::new(),
    };
    let mut paths = Paths::default();
    let marked: Vec<_> = violations
        .iter()
        .map(|violation| finder.lines_for(violation, root, &paths.find(root, violation.value).0))
        .collect();
    for (index, own) in marked.into_iter().enumerate() {
        for line in own {
            if lines[line].violations.last() != Some(&index) {
                lines[line].violations.push(index);
            }
        }
    }
}

fn children_of(lines: &[ExplainedNode]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); lines.len()];
    let mut above: Vec<usize> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        above.truncate(line.depth);
        if let Some(&parent) = above.last() {
            children[parent].push(index);
        }
        above.push(index);
    }
    children
}

/// A line that applies to one of the values on a violation's path.
#[derive(Clone, Copy)]
struct Stop {
    line: usize,
    /// How many steps of the path lead to that value.
    depth: usize,
    previous: Option<usize>,
}

struct Finder<'l, 's, 'a, 'v> {
    lines: &'l [ExplainedNode],
    children: Vec<Vec<usize>>,
    schema: &'s Compiled<'a>,
    prober: Prober<'s, 'a, 'v>,
    /// By a union's line and rule, and a value's index.
    meant: HashMap<(usize, usize, u32), Option<usize>>,
}

impl<'a: 'v, 'v> Finder<'_, '_, 'a, 'v> {
    /// The line with the rule, and each line on the way that only points to a definition elsewhere.
    fn lines_for(&mut self, violation: &RawViolation, root: Value<'v>, path: &[PathStep<'v>]) -> Vec<usize> {
        let mut stops = self.stops_along(root, path);
        // A rule about an object, such as `additionalProperties`, has its violation at a member.
        let has_rule =
            |stop: &Stop| self.lines[stop.line].node == violation.node && stop.depth + 1 >= path.len();
        let best = (0..stops.len()).rev().max_by_key(|&at| (has_rule(&stops[at]), stops[at].depth));
        let mut last = best.unwrap_or(0);
        if let Problem::Missing { name } = violation.problem {
            // `required` and `properties` can be in different parts of an `allOf`.
            let name = wtf8::lossy(name);
            let beside = (0..stops.len()).filter(|&at| stops[at].depth == path.len());
            let field = [last].into_iter().chain(beside).find_map(|at| {
                let is_field =
                    |&&line: &&usize| matches!(&self.lines[line].reach, Reach::Named(own) if *own == name);
                Some((at, *self.below(stops[at].line).iter().find(is_field)?))
            });
            if let Some((object, line)) = field {
                stops.push(Stop { line, depth: path.len() + 1, previous: Some(object) });
                last = stops.len() - 1;
            }
        }
        let way =
            std::iter::successors(stops[last].previous, |&at| stops[at].previous).map(|at| stops[at].line);
        way.filter(|&line| self.lines[line].same_as.is_some()).chain([stops[last].line]).collect()
    }

    /// Every line that applies to the root, or to a value on the path.
    fn stops_along(&mut self, root: Value<'v>, path: &[PathStep<'v>]) -> Vec<Stop> {
        let mut stops = vec![Stop { line: 0, depth: 0, previous: None }];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(&Stop { line, depth, .. }) = stops.get(next) {
            let value = depth.checked_sub(1).map_or(root, |last| path[last].value());
            let name = path.get(depth).map(|step| match step {
                PathStep::Member(member) => member.key.to_text(),
                PathStep::Item(index, _) => index.to_string().into(),
            });
            let is_named = |line: usize| matches!(&self.lines[line].reach, Reach::Named(own) if Some(&**own) == name.as_deref());
            let has_named = self.below(line).iter().any(|&child| is_named(child));
            let lines = self.lines;
            for child in self.below(line).to_vec() {
                let depth = match &lines[child].reach {
                    Reach::Same => depth,
                    &Reach::Branch { rule, index } if self.meant(line, rule, value) == Some(index) => depth,
                    Reach::Named(own) if Some(&**own) == name.as_deref() => depth + 1,
                    Reach::Matching if name.is_some() => depth + 1,
                    Reach::Rest if name.is_some() && !has_named => depth + 1,
                    _ => continue,
                };
                if seen.insert((child, depth)) {
                    stops.push(Stop { line: child, depth, previous: Some(next) });
                }
            }
            next += 1;
        }
        stops
    }

    fn below(&self, line: usize) -> &[usize] {
        &self.children[self.lines[line].same_as.unwrap_or(line)]
    }

    fn meant(&mut self, line: usize, rule: usize, value: Value<'v>) -> Option<usize> {
        let Rule::Union(keyword, branches) = &self.schema[self.lines[line].node].rules[rule] else {
            return None;
        };
        let known = self.meant.entry((line, rule, value.index()));
        *known.or_insert_with(|| self.prober.meant_branch(*keyword, branches, value))
    }
}
