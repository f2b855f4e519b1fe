//! Cycles of references, each found at the `$ref` that closes it.

use std::hash::Hash;

use hashbrown::{HashMap, HashSet};

use super::inventory::{Inventory, Referent, Site};
use crate::text::json::Kind;

/// How an answer can avoid following a reference, and so end a recursion. The easiest way is last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WayOut {
    None,
    Null,
    /// By leaving a property out, or an array empty.
    Omission,
}

pub struct Loop {
    /// How an answer can end the recursion. If the reference closes several loops, that of the one hardest to leave.
    pub way_out: WayOut,
    /// A walk from the root along every reference comes back to a definition by this one. Cutting all such
    /// references leaves the schema without recursion.
    pub is_back_edge: bool,
}

/// The subschema `from` has a `$ref` within it, at `reference`, that leads to `to`. All three are inventory indexes, and
/// `from` is the root or is referred to itself.
pub struct Edge {
    pub from: usize,
    pub reference: usize,
    pub to: usize,
    way_out: WayOut,
}

/// The loops, by the index of the site that closes each. Each search follows fewer references than the one
/// before, so the last to find a loop knows the easiest way out of it.
pub fn find(inventory: &Inventory) -> HashMap<usize, Loop> {
    let edges = edges(inventory);
    let mut loops: HashMap<usize, Loop> = HashMap::new();
    let mut starts: Vec<usize> = edges.iter().map(|edge| edge.from).collect();
    starts.insert(0, 0);
    for way_out in [WayOut::Omission, WayOut::Null, WayOut::None] {
        let search = search(&edges, way_out, &starts);
        for reference in search.back_edges {
            let is_back_edge = way_out == WayOut::Omission;
            loops.entry(reference).or_insert(Loop { way_out, is_back_edge }).way_out = way_out;
        }
        // Later searches enter each loop where a reader who starts at the root would.
        starts = search.order;
    }
    loops
}

pub fn edges(inventory: &Inventory) -> Vec<Edge> {
    let target_of = |site: Site| match site.referent()? {
        Referent::Definition(index) | Referent::Elsewhere(Some(index)) => Some(index),
        _ => None,
    };
    let referred_to: HashSet<usize> = inventory.sites().filter_map(target_of).collect();
    // Many references may lie within one large subschema, so each is searched only once.
    let mut nullable: HashMap<usize, bool> = HashMap::new();
    let mut required_names: HashMap<usize, HashSet<&str>> = HashMap::new();
    let mut edges = Vec::new();
    for reference in inventory.sites() {
        let Some(to) = target_of(reference) else { continue };
        let mut way_out = WayOut::None;
        for site in reference.lineage() {
            if *nullable.entry(site.index).or_insert_with(|| allows_null(site)) {
                way_out = way_out.max(WayOut::Null);
            }
            if site.is_root() || referred_to.contains(&site.index) {
                edges.push(Edge { from: site.index, reference: reference.index, to, way_out });
            }
            if site.is_definition() {
                break;
            }
            let Some(parent) = site.parent() else { break };
            let may_be_omitted = match site.under() {
                "properties" => !required_names
                    .entry(parent.index)
                    .or_insert_with(|| parent.schema().required_names().into_iter().collect())
                    .contains(&*site.name),
                "items" | "prefixItems" => parent.number_of("minItems").is_none_or(|least| least < 1.0),
                "anyOf" | "oneOf" | "allOf" => false,
                _ => true,
            };
            if may_be_omitted {
                way_out = WayOut::Omission;
            }
        }
    }
    edges
}

/// All that can be reached from `pending`, itself included, each once. What is left in `onward` was not reached.
pub fn reached<T: Clone + Eq + Hash>(mut pending: Vec<T>, onward: &mut HashMap<T, Vec<T>>) -> Vec<T> {
    let (mut reached, mut seen) = (Vec::new(), HashSet::new());
    while let Some(here) = pending.pop() {
        if seen.insert(here.clone()) {
            pending.extend(onward.remove(&here).unwrap_or_default());
            reached.push(here);
        }
    }
    reached
}

fn allows_null(site: Site) -> bool {
    let mut branches = site.list("anyOf").iter().chain(site.list("oneOf"));
    site.has_type(Kind::Null) || site.has("nullable") || branches.any(|branch| branch.has_type(Kind::Null))
}

#[derive(Default)]
struct LoopSearch {
    order: Vec<usize>,
    back_edges: Vec<usize>,
}

/// Depth first, over the edges with no easier way out than this. A chain of references can be as long
/// as the schema, so the stack is a list.
fn search(edges: &[Edge], easiest: WayOut, starts: &[usize]) -> LoopSearch {
    let mut unfollowed: HashMap<usize, Vec<&Edge>> = HashMap::new();
    for edge in edges.iter().rev().filter(|edge| edge.way_out <= easiest) {
        unfollowed.entry(edge.from).or_default().push(edge);
    }
    let mut search = LoopSearch::default();
    let (mut entered, mut left) = (HashSet::new(), HashSet::new());
    for &start in starts {
        let mut stack = vec![start];
        while let Some(&here) = stack.last() {
            if entered.insert(here) {
                search.order.push(here);
            }
            match unfollowed.get_mut(&here).and_then(Vec::pop) {
                Some(edge) if !entered.contains(&edge.to) => stack.push(edge.to),
                Some(edge) if !left.contains(&edge.to) => search.back_edges.push(edge.reference),
                Some(_) => {}
                None => {
                    left.insert(here);
                    stack.pop();
                }
            }
        }
    }
    search
}
