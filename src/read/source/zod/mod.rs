//! Reads Zod 4, and Zod 3's spellings, without running it.
//!
//! `javascript` works out the code's values. Where a call is Zod's, a row of `constructors`, `methods` or `checks`
//! makes the [`Type`] that Zod would make. `print` turns those into JSON Schema, as `z.toJSONSchema` does for input.

mod build;
mod checks;
mod constructors;
mod definitions;
mod formats;
pub(super) mod keywords;
mod methods;
mod objects;
mod print;
mod simplify;
pub mod types;

use std::sync::Arc;

pub use build::{Builder, Call, member_of_namespace};
pub use checks::trim;
pub use formats::{HTTP_PROTOCOL, escape, format_printed_as};
use hashbrown::HashMap;
pub use methods::takes_unknown_receiver;
use oxc_allocator::Allocator;
pub use print::DIALECT;
pub use simplify::any_of;
pub use types::TypeId;
use types::{Gap, Types};

use super::javascript::Evaluator;
use super::{Input, Offer};
use crate::schema::Unreadable;

pub const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// One definition, as Zod holds it.
pub struct ZodSchema {
    pub types: Arc<Types>,
    pub root: TypeId,
    /// Each gap's index among the definition's unread places, by its address.
    unread_indexes: HashMap<usize, usize>,
}

impl ZodSchema {
    pub fn without_gaps(types: Types, root: TypeId) -> ZodSchema {
        ZodSchema { types: Arc::new(types), root, unread_indexes: HashMap::new() }
    }

    pub fn unread_index(&self, gap: &Gap) -> Option<usize> {
        self.unread_indexes.get(&Arc::as_ptr(gap).addr()).copied()
    }
}

pub fn read(input: &Input) -> Result<Offer, Unreadable> {
    let allocator = Allocator::default();
    let mut evaluator = Evaluator::new(&allocator, input)?;
    let (definitions, roots) = definitions::find(&mut evaluator);
    evaluator.check_budget()?;
    let types = Arc::new(evaluator.zod.finish());
    input.offer(definitions, &mut |index| print::schemas(&types, roots[index]))
}
