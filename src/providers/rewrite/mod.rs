//! Turns a schema into one that a target accepts.
//!
//! The rules drive it. Each round finds their hits, and applies the earliest remedy that changes something.
//! So nothing is touched that no rule objects to, and the result needs no second rewrite.

mod arrays;
mod budgets;
mod constraints;
mod dialect;
mod impossible;
mod layout;
mod legal;
mod merge;
mod objects;
mod pasted;
mod recursion;
mod references;
mod root;
mod unions;

use hashbrown::{HashMap, HashSet};
pub use pasted::{RewriteInput, rewrite_for};

use super::inventory::{Inventory, Site};
use super::setting::CallSetting;
use super::tree::Json;
use super::{ChangeEffect, Effect, hits};
use crate::json::Value;
use crate::limits;
use crate::schema::Compiled;
use crate::target::Target;

/// What mends a rule's hit, in the order of application. References and unions are resolved before
/// objects are closed, since closing the parts of one object each alone leaves nothing that fits them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// Make the target of every reference a definition of the root.
    Define,
    Legalise,
    JoinDefinitions,
    ObjectRoot,
    Loosen,
    Unroll,
    InlineAll,
    Merge,
    IsolateReference,
    AnyOf,
    Distribute,
    /// No rule names it. It comes before the remedies that need each subschema to stand on its own.
    Untangle,
    AddType,
    SplitTypes,
    UniformItems,
    AddItems,
    Declare,
    Close,
    TrimEnum,
    StringEnum,
    PythonPattern,
    Drop,
    Rename,
    RequireAll,
    Shallow,
    FewerLiterals,
    FewerItems,
    FewerUnions,
    FewerOptional,
}

impl Remedy {
    fn needs_whole_subschemas(self) -> bool {
        (Remedy::AddType..=Remedy::Close).contains(&self) || self == Remedy::RequireAll
    }

    /// Whether, in a target that takes nearly all of JSON Schema, every subschema stays where it is.
    fn moves_nothing(self) -> bool {
        matches!(self, Remedy::AddItems | Remedy::Declare | Remedy::FewerItems)
    }
}

/// Why there is no rewrite.
enum Obstacle {
    TooLarge,
    /// No answer fits the schema, or none of finite depth.
    Impossible,
    /// A finding that nothing mends, as its sentence.
    Unmended(String),
}

type Mended<T = ()> = Result<T, Obstacle>;

/// A change, at a value of the original.
struct RawChange<'a> {
    effect: ChangeEffect,
    at: Value<'a>,
    message: String,
}

/// Which way a change to a subschema moves the whole schema's set of valid answers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Polarity {
    Same,
    /// Under `not`, `if` or `oneOf`, where accepting more can make the whole accept less.
    Either,
}

/// One remedy at one subschema.
struct Job<'a> {
    remedy: Remedy,
    route: Vec<usize>,
    keyword: String,
    /// Its `$ref`, or one in its `allOf`, closes a loop.
    is_recursive: bool,
    at: Value<'a>,
    polarity: Polarity,
}

struct Rewriter<'a> {
    setting: CallSetting<'a>,
    original: Value<'a>,
    changes: Vec<RawChange<'a>>,
    /// The current job's place in the original, and its polarity.
    at: Value<'a>,
    polarity: Polarity,
    /// Bytes that may still be copied.
    room: usize,
    /// Merges and inlinings under way, within each other.
    depth: usize,
    /// What each reference leads to, by pointer, as of the start of the round.
    definitions: HashMap<String, Json<'a>>,
    /// How many times a recursion is written out.
    levels: usize,
    /// Those of the two `unevaluated` keywords that the original has.
    unevaluated: Vec<&'static str>,
    /// The original has keywords that its own draft ignores.
    has_ignored_keywords: bool,
    /// The caller's options name the draft, so the result must name its own if that is another.
    has_given_draft: bool,
    /// In Gemini's dialect, `nullable` also holds for `enum` and `anyOf`.
    is_dialect: bool,
    /// The result must be marked as that dialect to mean what it should.
    needs_dialect: bool,
}

impl<'a> Rewriter<'a> {
    fn new(original: Value<'a>, setting: CallSetting<'a>, levels: usize) -> Self {
        Rewriter {
            setting,
            original,
            changes: Vec::new(),
            at: original,
            polarity: Polarity::Same,
            room: limits::rewrite_growth(original.range().len()),
            depth: 0,
            definitions: HashMap::new(),
            levels,
            unevaluated: ["unevaluatedItems", "unevaluatedProperties"]
                .into_iter()
                .filter(|keyword| original.source().contains(keyword))
                .collect(),
            has_ignored_keywords: false,
            has_given_draft: false,
            is_dialect: false,
            needs_dialect: false,
        }
    }

    fn target(&self) -> Target {
        self.setting.target
    }

    fn run(&mut self, root: &mut Json<'a>, compiled: &Compiled<'a>) -> Mended {
        let moves = |job: &Job| self.setting.target.takes_a_subset() || !job.remedy.moves_nothing();
        let is_structural = self.plan(root).iter().any(moves);
        let mut idle = Vec::new();
        if is_structural {
            self.define_targets(root, compiled);
            idle = references::unused_definitions(root, &[]);
        }
        if is_structural && self.target().takes_a_subset() {
            self.legalise(root);
        }
        self.has_ignored_keywords = legal::ignored_keywords(compiled).next().is_some();
        for _ in 0..limits::REWRITE_ROUNDS {
            if is_structural && self.target().takes_a_subset() {
                self.remove_impossible(root);
            }
            if root.is_false() {
                return Err(Obstacle::Impossible);
            }
            if root.depth() > limits::NESTING {
                return Err(Obstacle::TooLarge);
            }
            // What a dynamic reference leads to is not known here.
            if is_structural && !compiled.has_dynamic_references {
                references::remove_orphans(root, &idle);
            }
            if !self.round(root)? {
                return self.finish(root, compiled, is_structural);
            }
        }
        Err(Obstacle::TooLarge)
    }

    /// Applies the earliest remedy that changes something. False if none does.
    fn round(&mut self, root: &mut Json<'a>) -> Mended<bool> {
        let jobs = self.plan(root);
        let before = self.changes.len();
        let mut next = jobs.iter().map(|job| job.remedy).min();
        if next.is_some_and(|first| first <= Remedy::Untangle) {
            self.definitions = references::definitions_by_pointer(root);
        }
        while let Some(remedy) = next {
            let batch: Vec<&Job> = jobs.iter().filter(|job| job.remedy == remedy).collect();
            self.apply_batch(root, &batch)?;
            if self.changes.len() > before {
                return Ok(true);
            }
            next = jobs.iter().map(|job| job.remedy).filter(|&other| other > remedy).min();
        }
        Ok(false)
    }

    fn plan(&self, root: &Json<'a>) -> Vec<Job<'a>> {
        let inventory = Inventory::new(root, self.setting);
        let closing = inventory.sites().filter(|site| site.closed_loop().is_some());
        let owners = closing.flat_map(|site| [Some(site), site.parent().filter(|_| site.under() == "allOf")]);
        let recursive: HashSet<usize> = owners.flatten().map(|site| site.index).collect();
        let job = |remedy, site: Site<'_, 'a>, keyword: &str| {
            let is_ambivalent =
                site.lineage().any(|outer| ["not", "if", "oneOf", "contains"].contains(&outer.under()));
            Job {
                remedy,
                route: site.route(),
                keyword: keyword.into(),
                is_recursive: recursive.contains(&site.index),
                at: site.lineage().find_map(|outer| self.origin_of(&outer)).unwrap_or(self.original),
                polarity: if is_ambivalent { Polarity::Either } else { Polarity::Same },
            }
        };
        let mut jobs = Vec::new();
        for hit in hits::in_lone_schema(&inventory).iter().filter(|hit| hit.is_obstacle()) {
            jobs.extend(hit.rule.remedy.map(|remedy| job(remedy, hit.site, hit.keyword)));
        }
        if self.target().takes_a_subset() && jobs.iter().any(|job| job.remedy.needs_whole_subschemas()) {
            jobs.extend(
                inventory
                    .sites()
                    .filter(|site| unions::is_tangled(site))
                    .map(|site| job(Remedy::Untangle, site, "")),
            );
        }
        jobs
    }

    fn apply_batch(&mut self, root: &mut Json<'a>, batch: &[&Job<'a>]) -> Mended {
        (self.at, self.polarity) = (self.original, Polarity::Same);
        match batch[0].remedy {
            // It was done before the first round, and what is left leads nowhere.
            Remedy::Define => {}
            Remedy::Legalise => self.legalise(root),
            Remedy::JoinDefinitions => self.join_definitions(root),
            Remedy::ObjectRoot => self.make_object_root(root)?,
            Remedy::Loosen => self.loosen(root, batch)?,
            Remedy::Unroll => self.unroll(root)?,
            Remedy::InlineAll => self.inline_all(root)?,
            Remedy::Rename => self.rename_arguments(root, batch),
            Remedy::Shallow => self.make_shallow(root),
            Remedy::FewerLiterals => self.drop_longest_enums(root),
            Remedy::FewerItems => self.drop_largest_max_items(root),
            Remedy::FewerUnions => self.reduce_unions(root),
            Remedy::FewerOptional => self.reduce_optional(root),
            Remedy::Close | Remedy::Drop if self.must_wrap_to_reshape(root) => self.wrap(root),
            _ => {
                // Last first, so that no job moves the subschema of one that is still to come.
                for jobs in batch.chunk_by(|one, other| one.route == other.route).rev() {
                    for job in jobs {
                        (self.at, self.polarity) = (job.at, job.polarity);
                        if let Some(schema) = root.descendant(&job.route) {
                            self.apply(schema, job)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self, schema: &mut Json<'a>, job: &Job) -> Mended {
        let is_root = job.route.is_empty();
        match job.remedy {
            Remedy::Merge => self.join_parts(schema, job.is_recursive)?,
            Remedy::IsolateReference => self.isolate_reference(schema, job.is_recursive)?,
            Remedy::AnyOf => self.write_as_any_of(schema)?,
            Remedy::Distribute | Remedy::Untangle => self.untangle(schema, job.is_recursive)?,
            Remedy::AddType => self.add_type(schema, &job.keyword),
            Remedy::SplitTypes => self.split_types(schema),
            Remedy::UniformItems => self.make_items_uniform(schema),
            Remedy::AddItems => self.add_items(schema),
            Remedy::Declare => self.declare_required(schema)?,
            Remedy::Close => self.close(schema, is_root),
            Remedy::TrimEnum => self.trim_enum(schema),
            Remedy::StringEnum => self.make_enum_strings(schema),
            Remedy::PythonPattern => self.make_pattern_pythonic(schema, &job.keyword),
            Remedy::Drop => self.drop_keyword(schema, &job.keyword),
            Remedy::RequireAll => self.require_all(schema),
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, root: &mut Json<'a>, compiled: &Compiled<'a>, is_structural: bool) -> Mended {
        let inventory = Inventory::new(root, self.setting);
        if let Some(hit) = hits::in_lone_schema(&inventory).iter().find(|hit| hit.effect == Effect::Refused) {
            return Err(Obstacle::Unmended(format!("At {}: {}", hit.schema_path(), hit.message())));
        }
        drop(inventory);
        (self.at, self.polarity) = (self.original, Polarity::Same);
        if is_structural && !self.changes.is_empty() {
            self.remove_inner_addresses(root);
            self.admit_ignored_keywords(compiled);
            self.mark_dialect(root);
        }
        Ok(())
    }

    /// For the `unevaluated` keywords, which see through references and unions from anywhere.
    fn mentions(&self, keyword: &str) -> bool {
        self.unevaluated.contains(&keyword)
    }

    fn origin_of(&self, node: &Json<'a>) -> Option<Value<'a>> {
        node.source.or(node.key).filter(|&value| self.original.contains(value))
    }

    /// Records a change to the current job's subschema.
    fn record(&mut self, effect: ChangeEffect, message: impl Into<String>) {
        self.record_at(self.at, effect, message.into());
    }

    /// Records a change to another subschema.
    fn record_in(&mut self, schema: &Json<'a>, effect: ChangeEffect, message: impl Into<String>) {
        self.record_at(self.origin_of(schema).unwrap_or(self.at), effect, message.into());
    }

    fn record_at(&mut self, at: Value<'a>, effect: ChangeEffect, message: String) {
        self.changes.push(RawChange { effect, at, message });
        let opposite = match (self.polarity, effect) {
            (Polarity::Either, ChangeEffect::Widens) => ChangeEffect::Narrows,
            (Polarity::Either, ChangeEffect::Narrows) => ChangeEffect::Widens,
            _ => return,
        };
        let message = r#"This subschema is part of a condition or a "oneOf", so its change can also work the other way."#;
        self.changes.push(RawChange { effect: opposite, at, message: message.into() });
    }

    /// Every copy goes through here, so that references that double cannot make the schema explode.
    fn copy(&mut self, node: &Json<'a>) -> Mended<Json<'a>> {
        self.room = self.room.checked_sub(node.weight()).ok_or(Obstacle::TooLarge)?;
        Ok(node.clone())
    }

    fn nested(&mut self, step: &mut dyn FnMut(&mut Self) -> Mended) -> Mended {
        if self.depth >= limits::NESTING {
            return Err(Obstacle::TooLarge);
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }
}
