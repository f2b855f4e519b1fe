//! Turns a schema into one that a target accepts.
//!
//! The rules drive it. Each round finds their hits, and applies the earliest remedy that changes something.
//! So nothing is touched that no rule objects to, and the result needs no second rewrite.

mod arrays;
mod budgets;
mod constraints;
mod definitions;
mod dialect;
mod encodings;
mod impossible;
mod legal;
mod merge;
mod objects;
mod one;
mod patterns;
mod plan;
mod recursion;
mod references;
mod remedy;
mod root;
mod shape;
mod unions;

use hashbrown::HashMap;
pub use one::{Rewritten, rewrite_one};
use plan::Job;
pub use remedy::Remedy;
pub use shape::{has_shape, restore};

use super::inventory::Inventory;
use super::setting::CallSetting;
use super::{ChangeEffect, Effect, hits};
use crate::limits;
use crate::order::Order;
use crate::read::schemas::target::Target;
use crate::schema::Compiled;
use crate::text::json::Value;
use crate::text::tree::Json;

/// Why there is no rewrite.
pub enum Obstacle {
    TooLarge,
    /// No answer fits the schema, or none of finite depth.
    Impossible,
    /// Any other cause, as a sentence.
    Because(String),
}

type Mended<T = ()> = Result<T, Obstacle>;

/// A change, at a value of the original.
pub struct RawChange<'a> {
    pub effect: ChangeEffect,
    pub at: Value<'a>,
    pub message: String,
}

/// The state of one schema's rewrite. Its remedies are in the modules beside this one.
struct Rewriter<'a> {
    /// The result must be taken in all of these. The strict ones come first.
    settings: Vec<CallSetting<'a>>,
    /// The one whose rule called for the current job. Between jobs, the first.
    setting: CallSetting<'a>,
    original: Value<'a>,
    changes: Vec<RawChange<'a>>,
    /// The current job's place in the original.
    at: Value<'a>,
    /// That place is under a keyword such as `not`, where allowing more makes the whole schema allow less.
    may_reverse: bool,
    /// Bytes that may still be copied.
    room: usize,
    /// Merges and inlinings under way, within each other.
    depth: usize,
    /// What each reference leads to, by pointer, as of the start of the round.
    definitions: HashMap<String, Json<'a>>,
    /// Each definition's `type`, `required` and listed values: all that a merge looks at to tell whether the keywords
    /// beside a `$ref` only repeat the definition.
    compared_parts: HashMap<String, Json<'a>>,
    /// Some answers now look different, so the tree has a [`shape::Mark`].
    has_new_shape: bool,
    old_names: shape::OldNames,
    /// How many times a recursion is written out.
    levels: usize,
    /// The original has these keywords somewhere. They see through references and unions, so a change far from
    /// one can still alter what it judges.
    has_unevaluated_items: bool,
    has_unevaluated_properties: bool,
    /// The original has keywords that its own draft ignores.
    has_ignored_keywords: bool,
    /// The caller's options name the draft, so the result must name its own if that is another.
    has_given_draft: bool,
    /// In Gemini's dialect, `nullable` also holds for `enum` and `anyOf`.
    is_dialect: bool,
    /// The result relies on how that dialect reads it, so its types must be written in upper case.
    needs_dialect: bool,
}

impl<'a> Rewriter<'a> {
    fn new(original: Value<'a>, settings: &[CallSetting<'a>], levels: usize) -> Self {
        let mut settings = settings.to_vec();
        settings.order_by_key(|setting| !setting.target.is_strict());
        Rewriter {
            setting: settings[0],
            settings,
            original,
            changes: Vec::new(),
            at: original,
            may_reverse: false,
            room: limits::rewrite_growth(original.range().len()),
            depth: 0,
            definitions: HashMap::new(),
            compared_parts: HashMap::new(),
            has_new_shape: false,
            old_names: HashMap::new(),
            levels,
            has_unevaluated_items: original.source().contains("unevaluatedItems"),
            has_unevaluated_properties: original.source().contains("unevaluatedProperties"),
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
        let takes_a_subset = self.settings.iter().any(|setting| setting.target.takes_a_subset());
        // If subschemas may move, references must first be made safe against that.
        let may_move = self.plan(root).iter().any(|job| takes_a_subset || !job.remedy.moves_nothing());
        let mut unused_by_author = Vec::new();
        if may_move {
            // A reference to a definition stays true wherever other subschemas go.
            self.define_targets(root, compiled);
            unused_by_author = definitions::unused_definitions(root, &[]);
            if takes_a_subset {
                self.legalise(root);
            }
        }
        self.has_ignored_keywords = legal::ignored_keywords(compiled).next().is_some();
        for _ in 0..limits::REWRITE_ROUNDS {
            misfit_engine::host::pulse();
            if may_move && takes_a_subset {
                self.remove_impossible(root)?;
            }
            if root.is_false() {
                return Err(Obstacle::Impossible);
            }
            if root.depth() > limits::NESTING {
                return Err(Obstacle::TooLarge);
            }
            // A definition that no `$ref` names may still be where a dynamic reference leads.
            if may_move && !compiled.has_dynamic_references {
                definitions::remove_orphans(root, &unused_by_author);
            }
            if !self.round(root)? {
                self.check_nothing_is_refused(root)?;
                if may_move && !self.changes.is_empty() {
                    self.finish_moves(root, compiled)?;
                }
                return Ok(());
            }
        }
        Err(Obstacle::TooLarge)
    }

    /// Applies the earliest remedy that changes something. False if none does.
    fn round(&mut self, root: &mut Json<'a>) -> Mended<bool> {
        let jobs = self.plan(root);
        let before = self.changes.len();
        if jobs.first().is_some_and(|job| job.remedy <= Remedy::Untangle) || self.has_new_shape {
            self.definitions = definitions::definitions_by_pointer(root);
            let part = |(pointer, whole)| (String::clone(pointer), merge::compared_part(whole));
            self.compared_parts = self.definitions.iter().map(part).collect();
        }
        for batch in jobs
            .chunk_by(|one, other| (one.remedy, one.setting.target) == (other.remedy, other.setting.target))
        {
            self.setting = batch[0].setting;
            self.apply_batch(root, batch)?;
            self.setting = self.settings[0];
            if self.changes.len() > before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn apply_batch(&mut self, root: &mut Json<'a>, batch: &[Job<'a>]) -> Mended {
        (self.at, self.may_reverse) = (self.original, false);
        match batch[0].remedy {
            // `define_targets` ran before the first round, so the references that are left lead nowhere.
            Remedy::Define => {}
            Remedy::Legalise => self.legalise(root),
            Remedy::JoinDefinitions => self.join_definitions(root),
            Remedy::ObjectRoot => self.make_object_root(root)?,
            Remedy::Loosen => self.loosen(root, batch)?,
            Remedy::Unroll => self.unroll(root)?,
            Remedy::InlineAll => self.inline_all(root)?,
            Remedy::Rename => self.rename_arguments(root, batch),
            Remedy::Shallow => self.make_shallow(root),
            Remedy::FewerLiterals => self.drop_largest(root, "enum", Remedy::FewerLiterals),
            Remedy::FewerItems => self.drop_largest(root, "maxItems", Remedy::FewerItems),
            Remedy::FewerUnions => self.reduce_unions(root),
            Remedy::FewerOptional => self.reduce_optional(root),
            Remedy::TellApart => self.tell_branches_apart(root),
            Remedy::ReshapeSamples => self.reshape_samples(root)?,
            Remedy::Close | Remedy::Drop if self.must_wrap_to_reshape(root) => self.wrap(root),
            _ => {
                // Last first, so that no job moves the subschema of one that is still to come.
                for jobs in batch.chunk_by(|one, other| one.route == other.route).rev() {
                    if let Some(schema) = root.descendant(&jobs[0].route) {
                        self.apply_all(schema, jobs)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The jobs of one remedy at one subschema. Keys that are no keywords go together, as there may be thousands.
    fn apply_all(&mut self, schema: &mut Json<'a>, jobs: &[Job<'a>]) -> Mended {
        (self.at, self.may_reverse) = (jobs[0].at, jobs[0].may_reverse);
        for run in jobs.chunk_by(|one, other| one.is_for_unknown_key() && other.is_for_unknown_key()) {
            if run[0].remedy == Remedy::Drop && run[0].is_for_unknown_key() {
                self.drop_unknown_keys(schema, &run.iter().map(|job| &*job.keyword).collect());
            } else {
                // The other remedies treat the whole subschema, whichever of those keys called for them.
                self.apply(schema, &run[0])?;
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
            Remedy::AddProperties => self.add_properties(schema),
            Remedy::Declare => self.declare_required(schema)?,
            Remedy::Close => self.close(schema, is_root),
            Remedy::TrimEnum => self.trim_enum(schema),
            Remedy::StringEnum => self.make_enum_strings(schema),
            Remedy::PythonPattern => self.make_pattern_pythonic(schema, &job.keyword),
            Remedy::Drop => self.drop_keyword(schema, &job.keyword),
            Remedy::DropSample => self.remove_and_restate(schema, &job.keyword),
            Remedy::RequireAll => self.require_all(schema),
            // `apply_batch` has applied the others to the whole schema.
            _ => {}
        }
        Ok(())
    }

    fn check_nothing_is_refused(&self, root: &Json<'a>) -> Mended {
        for &setting in &self.settings {
            let inventory = Inventory::new(root, setting);
            if let Some(hit) = hits::obstacles(&inventory).iter().find(|hit| hit.effect == Effect::Refused) {
                return Err(Obstacle::Because(format!("At {}: {}", hit.schema_path(), hit.message())));
            }
        }
        Ok(())
    }

    /// What is left to do once subschemas may have moved.
    fn finish_moves(&mut self, root: &mut Json<'a>, compiled: &Compiled<'a>) -> Mended {
        if compiled.has_dynamic_references && references::has_dynamic_reference(root) {
            return Err(Obstacle::Because(
                r#"Moving its subschemas could change where "$dynamicRef" or "$recursiveRef" leads. Write a plain "$ref" for each."#.into(),
            ));
        }
        (self.at, self.may_reverse) = (self.original, false);
        self.remove_inner_addresses(root);
        self.mark_dialect(root);
        self.admit_ignored_keywords(compiled);
        Ok(())
    }

    /// Where the node stood in the original. Nothing if a rewrite made it, or took it from another document.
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
        let opposite = match (self.may_reverse, effect) {
            (true, ChangeEffect::Widens) => ChangeEffect::Narrows,
            (true, ChangeEffect::Narrows) => ChangeEffect::Widens,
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

    /// Runs a step that may recurse, within the limit on nesting.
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
