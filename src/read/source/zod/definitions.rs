//! Which of the code's expressions are schemas to offer, and which of them use which.

use hashbrown::{HashMap, HashSet};
use oxc_span::{GetSpan, Span};

use super::types::{Kind, TypeId, Types, Wrapper};
use crate::limits;
use crate::read::source::javascript::{Evaluator, HANDING_KEYS, MAIN, Scope, Site, Value, range};
use crate::read::source::{Definition, Reach, Unread};

struct Found<'a> {
    site: Site<'a>,
    root: TypeId,
}

/// The definitions, and the type of each.
pub fn find(evaluator: &mut Evaluator) -> (Vec<Definition>, Vec<TypeId>) {
    let mut found: Vec<Found> = Vec::new();
    // Constants that the code hands to a model by name.
    let mut handed = HashSet::new();
    for site in evaluator.modules.get(MAIN).outline.sites.clone() {
        let span = site.expression.span();
        if found.last().is_some_and(|outer| outer.site.expression.span().contains_inclusive(span)) {
            continue;
        }
        let outline = &evaluator.modules.get(MAIN).outline;
        if let (None, Some(name)) = (site.constant, site.expression.get_identifier_reference()) {
            let binding = outline.find(&name.name, name.span.start).filter(|_| site.is_handed_over);
            handed.extend(binding.map(|binding| outline.bindings[binding].span));
        } else if let Some(root) = type_at(evaluator, site) {
            let root = with_later_changes(evaluator, site, root);
            found.push(Found { site, root });
        }
    }
    let mut uses = uses(evaluator, &found).into_iter();
    let definitions = found.iter().map(|Found { site, root }| Definition {
        name: site.name.into(),
        range: range(evaluator.place(site.constant.unwrap_or(site.expression.span()), Scope::of(MAIN))),
        uses: uses.next().unwrap_or_default(),
        is_handed_over: site.is_handed_over || site.constant.is_some_and(|name| handed.contains(&name)),
        is_minor: core(&evaluator.zod.types, *root).is_none_or(|kind| kind.parts().is_empty()),
    });
    (definitions.collect(), found.iter().map(|found| found.root).collect())
}

/// After `let Order = z.object(…)`, the code may go on with `Order = Order.strict()`.
fn with_later_changes(evaluator: &mut Evaluator, site: Site, root: TypeId) -> TypeId {
    let outline = &evaluator.modules.get(MAIN).outline;
    let binding = site.constant.and_then(|name| outline.find(site.name, name.start));
    let Some(changed) = binding
        .map(|binding| outline.bindings[binding])
        .filter(|binding| binding.body().is_none() && Some(binding.span) == site.constant)
    else {
        return root;
    };
    let place = evaluator.place(changed.span, Scope::of(MAIN));
    let finding = format!("the code changes `{}` later", site.name);
    evaluator.overridden(root, Unread::new(Reach::MayConvert, finding, range(place)))
}

fn type_at<'a>(evaluator: &mut Evaluator<'a>, site: Site<'a>) -> Option<TypeId> {
    let (scope, span) = (Scope::of(MAIN), site.expression.span());
    let expression = site.expression.get_inner_expression();
    let is_object = matches!(expression, oxc_ast::ast::Expression::ObjectExpression(_));
    let is_name = expression.is_member_expression() || expression.is_identifier_reference();
    if !(expression.is_call_expression()
        || is_object && site.may_be_shape
        || is_name && (site.constant.is_some() || site.is_handed_over))
    {
        return None;
    }
    let value = evaluator.value_at(site);
    evaluator.read_postponed();
    let types = &evaluator.zod.types;
    let is_known = |id| core(types, id).is_some_and(|kind| shows_zod(types, kind));
    match value {
        Value::Type(id) => is_known(id).then_some(id),
        Value::Object(members) if site.may_be_shape => {
            let kinds = || members.entries.iter().filter_map(|entry| core(types, entry.value.type_id()?));
            let is_field = |value| matches!(value, Value::Type(_) | Value::Unknown(_));
            let is_shape = members.entries.iter().all(|entry| is_field(entry.value))
                && members.entries.iter().any(|entry| entry.value.type_id().is_some_and(is_known));
            // `{ search: z.object(…), book: z.object(…) }` is more likely a list of schemas, or a call's options.
            let has_options = members.entries.iter().any(|entry| HANDING_KEYS.contains(&entry.key));
            let is_list =
                kinds().all(|kind| matches!(kind, Kind::Object(_))) || has_options && kinds().count() == 1;
            if !is_shape || is_list && !site.is_handed_over {
                return None;
            }
            let object = evaluator.object_of_shape(value, evaluator.computed(span, scope));
            Some(evaluator.add_kind(Kind::Object(object), evaluator.place(span, scope)))
        }
        _ => None,
    }
}

/// What a type is, past `.optional()`, `z.lazy`, transforms and the like.
fn core(types: &Types, mut id: TypeId) -> Option<&Kind> {
    for _ in 0..2 * limits::NESTING {
        id = match &types[id].kind {
            Kind::Pipe(from, to) if matches!(types[*from].kind, Kind::Transform(_)) => *to,
            Kind::Wrapped(_, inner) | Kind::Pipe(inner, _) => *inner,
            kind => return Some(kind),
        };
    }
    None
}

/// Whether some part of it is surely Zod's.
/// `lodash.pick(…)` and `knex.array()` are read as Zod's methods on something unknown, but define nothing.
fn shows_zod(types: &Types, kind: &Kind) -> bool {
    let is_read = |id: &TypeId| match &types[*id].kind {
        Kind::Wrapped(Wrapper::Getter, _) => !matches!(core(types, *id), Some(Kind::Unread(_))),
        kind => !matches!(kind, Kind::Unread(_)),
    };
    match kind {
        Kind::Unread(_) => false,
        Kind::Object(object) if !object.gaps.is_empty() => kind.parts().iter().any(is_read),
        _ => true,
    }
}

/// For each definition, those that it mentions, also through helpers and other constants.
fn uses(evaluator: &mut Evaluator, found: &[Found]) -> Vec<Vec<usize>> {
    let outline = &evaluator.modules.get(MAIN).outline;
    let by_name: HashMap<Span, usize> =
        found.iter().enumerate().filter_map(|(index, found)| Some((found.site.constant?, index))).collect();
    let starting_from = |offset| found.partition_point(|found| found.site.expression.span().start < offset);
    let mut steps = 0;
    let of_one = |user: &Found| {
        let (mut used, mut seen, mut pending) =
            (Vec::new(), HashSet::new(), vec![user.site.expression.span()]);
        while let Some(span) = pending.pop().filter(|_| steps < limits::SOURCE_BYTES) {
            let first = outline.mentions.partition_point(|(_, at)| at.start < span.start);
            for (name, at) in outline.mentions[first..].iter().take_while(|(_, at)| at.start < span.end) {
                steps += 1;
                let Some(binding) = outline.find(name, at.start).filter(|&binding| seen.insert(binding))
                else {
                    continue;
                };
                let binding = outline.bindings[binding];
                if let Some(&index) = by_name.get(&binding.span) {
                    used.push(index);
                } else if let Some(body) = binding.body() {
                    used.extend(starting_from(body.start)..starting_from(body.end));
                    pending.push(body);
                }
            }
        }
        steps += used.len();
        used
    };
    found.iter().map(of_one).collect()
}
