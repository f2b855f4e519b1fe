// Random sequences of all that a user can do with their work, and the one rule that must hold after each action:
// whatever they entered is on screen or set aside, unless they discarded it.
//
// Each text that is entered has a mark of its own, such as "<7>", by which it is looked for afterwards.
import assert from "node:assert/strict";
import { seeded } from "./random.js";

const SIDES = ["schema", "answer"];
const ADDRESSES = ["a.json", "b.json"];

const marksIn = (value) => new Set(JSON.stringify(value).match(/<\d+>/g));

/**
 * `user` carries out the actions, on the model or in a browser. Its `kept()` gives `{ work, setAside }`: all that a
 * reload would keep.
 */
export async function runSequence(seed, length, user) {
  const random = seeded(seed);
  const owed = new Set();
  const log = [];
  let count = 0;
  const entered = () => {
    const mark = `<${++count}>`;
    owed.add(mark);
    return mark;
  };
  const side = () => random.pick(SIDES);
  const focus = () => random.pick([...SIDES, undefined]);
  const actions = [
    () => ["type", side(), entered()],
    () => ["type", side(), entered()],
    () => ["openFile", side(), entered()],
    () => ["clear", side()],
    () => ["openExample"],
    () => [
      "openLink",
      { schema: entered(), answer: entered(), options: { documents: { "a.json": entered() } } },
    ],
    () => ["supply", random.pick(ADDRESSES), entered()],
    () => ["reloadInDialog", random.pick(ADDRESSES), entered()],
    () => ["chooseField", `$["${entered()}"]`],
    () => ["bringBack", random.below(100)],
    () => ["bringBack", random.below(100)],
    () => ["discard"],
    () => ["undo", focus()],
    () => ["undo", focus()],
    () => ["undo", focus()],
    () => ["redo", focus()],
    () => ["redo", focus()],
    () => ["reload"],
  ];

  let before = await user.kept();
  while (log.length < length) {
    const [name, ...given] = random.pick(actions)();
    log.push(JSON.stringify([name, ...given]));
    const discarded = await user[name](...given);
    const after = await user.kept();
    const present = marksIn(after);
    for (const mark of marksIn(givenUp(name, given, before, discarded)))
      if (!present.has(mark)) owed.delete(mark);
    const lost = [...owed].filter((mark) => !present.has(mark));
    assert.deepEqual(lost, [], `Seed ${seed} loses work:\n${log.join("\n")}`);
    before = after;
  }
}

/** What the user has knowingly let go of by this action. */
function givenUp(name, [side], { work, setAside }, discarded) {
  if (name === "discard") return discarded ?? "";
  if (name === "chooseField") return work.options.at ?? "";
  // As in any editor, typing after an undo gives up the typing that was undone.
  const last = setAside.slice(-2).findLast((entry) => entry.by === "Undo" && entry[side] !== undefined);
  return name === "type" ? (last?.[side] ?? "") : "";
}
