//! What Misfit does besides one check. Each job starts from the same assessment as a report does.

pub mod batch;
pub mod choices;
pub mod defaults;
pub mod explain;
pub mod provider_check;
pub mod repair;
pub mod rewrite;
pub mod schema_of;
pub mod tool;
