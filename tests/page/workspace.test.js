import assert from "node:assert/strict";
import { test } from "node:test";
import { runSequence } from "../support/sequences.js";
import { openTab, PlainBox, page } from "./modules.js";

const { EXAMPLES, TabStore, Workspace } = page;

/** Does to a workspace what the page's controls do. */
class User {
  constructor(work = EXAMPLES[0].work) {
    this.#open({ work, setAside: [], droppedPicks: [] });
  }
  #open(kept) {
    this.workspace = new Workspace(kept, (_, text) => new PlainBox(text));
  }
  kept = () => this.workspace.kept;
  type(side, text, continues = false) {
    const before = this.workspace[side].text;
    this.workspace[side].text += text;
    this.workspace.edited(side, { before, isNewText: false, continues });
  }
  openFile = (side, text) => this.workspace.replace({ [side]: text }, { by: "a file" });
  clear = (side) => this.openFile(side, "");
  openExample = () => this.workspace.replace(EXAMPLES[1].work);
  openLink = (work) => this.workspace.replace(work);
  supply = (address, text) => this.workspace.replace({ documents: { [address]: text } });
  chooseField = (at) => this.workspace.setOptions({ at });
  undo = (side) => this.workspace.undo(side);
  redo = (side) => this.workspace.redo(side);
  bringBack(index) {
    const { entries } = this.workspace.setAside;
    if (entries.length > 0) this.workspace.bringBack(entries.at(index % entries.length));
  }
  discard() {
    const latest = this.workspace.setAside.entries.at(-1);
    this.workspace.setAside.remove((entry) => entry === latest);
    return latest;
  }
  async reload() {
    const { kept } = this.workspace;
    new TabStore().saveNow(kept);
    this.#open(await new TabStore().read());
    assert.deepEqual(plain(this.workspace.work), plain(kept.work));
  }
  reloadInDialog(address, text) {
    this.workspace.setDraft({ documents: { [address]: text } });
    return this.reload();
  }
}

const plain = (value) => JSON.parse(JSON.stringify(value));
const MINE = {
  schema: "my schema",
  answer: "my answer",
  options: { formats: true, documents: { a: "mine" } },
};
const OTHER = { schema: "other schema", answer: "other answer", options: {} };

test("no sequence of actions loses what the user entered", async () => {
  for (let seed = 0; seed < 500; seed++) {
    // In a small storage, texts are kept in the history entry too.
    openTab({ room: [Infinity, 3000, 0][seed % 3] });
    await runSequence(seed, 40, new User());
  }
});

test("undoing Bring it back sets that work aside again", async () => {
  openTab();
  const user = new User(MINE);
  user.openLink(OTHER);
  user.bringBack(-1);
  user.undo("answer");
  await user.reload();
  assert.deepEqual(plain(user.workspace.work), OTHER);
  user.bringBack(-1);
  assert.deepEqual(plain(user.workspace.work), MINE);
});

test("an undo in the answer takes back its edit, and no document or option", () => {
  const user = new User(OTHER);
  user.type("answer", "!");
  user.supply("a", "mine");
  user.workspace.setOptions({ formats: true });
  user.undo("answer");
  assert.deepEqual(plain(user.workspace.work), { ...OTHER, options: MINE.options });
  user.undo("schema");
  assert.deepEqual(plain(user.workspace.options), { formats: true });
  user.redo();
  user.redo();
  assert.deepEqual(plain(user.workspace.work), { ...OTHER, answer: "other answer!", options: MINE.options });
  assert.deepEqual(user.kept().setAside, []);
});

test("an undo in one box leaves what was since typed in the other", () => {
  const user = new User(MINE);
  user.openLink(OTHER);
  user.type("schema", "!");
  user.undo("answer");
  assert.deepEqual(plain(user.workspace.work), { ...MINE, schema: "other schema!" });
  user.undo("schema");
  user.undo("schema");
  assert.deepEqual(plain(user.workspace.work), MINE);
});

test("a run of keys is one step, and undoing it offers nothing back until a reload", async () => {
  openTab();
  const user = new User(OTHER);
  user.type("answer", "a");
  user.type("answer", "b", true);
  user.undo();
  assert.deepEqual([user.workspace.answer.text, user.workspace.setAside.entries], [OTHER.answer, []]);
  await user.reload();
  assert.deepEqual(plain(user.workspace.setAside.entries), [{ answer: "other answerab", by: "Undo" }]);
});
