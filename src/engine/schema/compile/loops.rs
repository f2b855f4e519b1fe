//! Finds references that lead back to themselves for the same value, as `{"$ref": "#"}` does.
//! Recursion through `properties` or `items` is fine, since it ends where the answer does.

use crate::schema::{Compiled, Issue, NodeId};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    OnPath,
    Done,
}

enum Task {
    Enter(NodeId),
    Leave,
}

pub(super) fn report(schema: &mut Compiled) {
    // Where a dynamic reference leads depends on the answer. The walk reports those loops.
    if schema.links.is_empty() || schema.has_dynamic_references {
        return;
    }
    if let Some(nodes) = first_loop(schema) {
        schema.issues.push(Issue::of_loop(schema, &nodes, false));
    }
}

/// A depth-first search with its own stack, since a chain of references can be very long.
fn first_loop(schema: &Compiled) -> Option<Vec<NodeId>> {
    let mut marks = vec![Mark::New; schema.nodes.len()];
    let mut path: Vec<NodeId> = Vec::new();
    let mut tasks: Vec<Task> =
        schema.links.iter().rev().flatten().map(|&target| Task::Enter(target)).collect();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Leave => marks[path.pop()?.0 as usize] = Mark::Done,
            Task::Enter(node) => match marks[node.0 as usize] {
                Mark::Done => {}
                Mark::OnPath => {
                    return Some(path.into_iter().skip_while(|&earlier| earlier != node).collect());
                }
                Mark::New => {
                    marks[node.0 as usize] = Mark::OnPath;
                    path.push(node);
                    tasks.push(Task::Leave);
                    schema.each_in_place(node, |next| tasks.push(Task::Enter(next)));
                }
            },
        }
    }
    None
}
