//! Reads Python classes as Pydantic 2 would: models, dataclasses, `TypedDict`s, named tuples and enums.
//!
//! `parse` turns ruff's syntax tree into the smaller one of `syntax`, and `names` finds what each name stands for.
//! `values`, `types` and `classes` work out constants, annotations and classes, by the tables in `vocabulary`.
//! `print` then writes the two schemas. A construct that no table knows becomes an unread place.

mod classes;
mod config;
mod constraints;
mod definitions;
mod enums;
mod faults;
mod metadata;
mod model;
mod names;
mod parse;
pub mod patterns;
mod print;
mod strings;
mod syntax;
mod types;
mod validators;
mod values;
mod vocabulary;

use std::rc::Rc;

use hashbrown::HashMap;

use self::model::Model;
use self::syntax::{ClassId, Expr, NamespaceId, Program};
use super::{Files, Input, Offer, Reach, Unread, past_limit};
use crate::limits::{self, Limit};
use crate::schema::Unreadable;
use crate::text::json::Range;

/// The keyword under which a field of the checked schema lists the further keys that Pydantic takes for it.
pub const OTHER_KEYS: &str = "other_keys";

pub(super) fn read(input: &Input) -> Result<Offer, Unreadable> {
    let mut program = Program::default();
    let module =
        parse::module(&mut program, input.code, None).map_err(|unparsed| input.unreadable(unparsed))?;
    let mut reader = Reader {
        program,
        files: input.files,
        modules: HashMap::new(),
        models: HashMap::new(),
        in_progress: Vec::new(),
        work: 0,
        limit: None,
    };
    let (definitions, targets) = reader.definitions(module, input.code, input.picked);
    input.offer(definitions, &mut |index| {
        let schemas = reader.print(&targets[index]);
        reader.limit.map_or(Ok(schemas), |limit| Err(past_limit(limit)))
    })
}

struct Reader<'i> {
    program: Program,
    files: Files<'i>,
    /// The supplied files that have been read, by name. Nothing for one that does not parse.
    modules: HashMap<&'i str, Option<NamespaceId>>,
    /// By the class, and its name with any type arguments.
    models: HashMap<(ClassId, String), Rc<Model>>,
    /// The expressions that are being worked out, each within the last.
    in_progress: Vec<*const Expr>,
    /// About how many bytes have been made so far.
    work: usize,
    /// Once a limit is reached nothing more is worked out, and the schema is given up.
    limit: Option<Limit>,
}

/// What one expression or subschema counts as, in bytes of work.
const NODE_BYTES: usize = 100;

impl Reader<'_> {
    /// False once a limit has been reached.
    fn spend(&mut self, bytes: usize) -> bool {
        self.work = self.work.saturating_add(bytes);
        if self.work > 4 * NODE_BYTES * limits::SOURCE_NODES {
            self.limit.get_or_insert(Limit::SchemaNodes(limits::SOURCE_NODES));
        }
        self.limit.is_none()
    }

    /// Comes before an expression is worked out, and `leave` after. It fails for one that leads back to itself.
    fn enter(&mut self, expr: &Expr) -> Result<(), Unread> {
        if self.in_progress.len() == limits::SOURCE_NESTING {
            self.limit.get_or_insert(Limit::Nesting(limits::SOURCE_NESTING));
        }
        if !self.spend(NODE_BYTES) || self.in_progress.contains(&std::ptr::from_ref(expr)) {
            return Err(unread(format!("`{}` refers to itself", expr.label()), &expr.range));
        }
        self.in_progress.push(expr);
        Ok(())
    }

    fn leave(&mut self) {
        self.in_progress.pop();
    }
}

/// An unread place that may refuse values.
fn unread(finding: String, range: &Range) -> Unread {
    Unread::new(Reach::MayRefuse, finding, range.clone())
}

/// An unread check that Pydantic makes, and that its JSON Schema does not show.
fn unchecked(finding: String, range: &Range) -> Unread {
    Unread::at_run_time(Reach::MayRefuse, finding, range.clone())
}

/// No answer can pass, since Python raises an error when it comes to the class. `fault` says why.
fn unbuildable(fault: &str, range: &Range) -> Unread {
    Unread::at_run_time(
        Reach::EveryAnswer,
        format!("Pydantic cannot build the class: {fault}"),
        range.clone(),
    )
}

fn not_known(name: &str, reach: Reach, range: &Range) -> Unread {
    Unread::new(reach, format!("`{name}` is not known to Misfit"), range.clone())
}

fn not_run(name: &str, reach: Reach, range: &Range) -> Unread {
    Unread::at_run_time(reach, format!("the validator `{name}` was not run"), range.clone())
}
