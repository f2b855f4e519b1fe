// Links and tabs as each release wrote them. People have such, so never make these samples anew.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openTab, page } from "./modules.js";

const { TabStore, fragmentOf, workOf } = page;
const plain = (value) => JSON.parse(JSON.stringify(value));

const LINK_1 =
  "#v1.eJwtjMEJxDAMBFsJ-74KXIs-5qKQPBwZSSEEI0gZ-V2LV8Jhzr-dZXYb7L1yyUhohKpSWX1jI6SpEeZ8jbSIluwdeutMiAi8kHc7Wf_zYRNciqjKOX0_z03onlTfZDekNq4MyfXgiB-Lhi4C";
const LINK_2 =
  "#v2.eJwFwdEJwCAMQMFd3rcTZBspQYVqiknpR3D33iV-dZ0VIQ-FuvzTjUDBnhi2HEleV4QwuylE3U0Doekca3DODySMFws";

const TAB_1 = {
  misfit:
    '[{"schema":"s","answer":"a","options":{"formats":true,"documents":{"d.json":"d"}}},{"schema":"t","answer":"b","options":{"draft":"7"}}]',
};
const TAB_2 = {
  "misfit.2":
    '{"work":{"schema":"s","answer":{"keptAt":"misfit.2.text.1-2"},"options":{"unwrap":false,"tool":"x","at":"$.output","gate":"zod"}},"setAside":[{"answer":{"keptAt":"misfit.2.text.3-4"},"by":"Clear"},{"documents":{"d.json":"d"}}],"droppedPicks":["y"]}',
  "misfit.2.text.1-2":
    "eJztwkERAAAEALAu3h7kcfrX0ECC3RZTCQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADApzcOYhdAmg",
};
const TAB_2_HISTORY = { "misfit.2": { "misfit.2.text.3-4": "from the history" } };

/** What a tab opens with, both at first and after this release has stored it again. */
async function assertOpens(expected) {
  for (const _ of ["as it was stored", "as it is stored now"]) {
    const store = new TabStore();
    const { isIncomplete, ...kept } = await store.read();
    assert.deepEqual([plain(kept), Boolean(isIncomplete)], [expected, false]);
    await store.save(kept, new AbortController().signal);
  }
}

test("a link of version 1 opens whole, also with the punctuation of a sentence after it", async () => {
  for (const after of ["", ".", ")", ").", "%29", ",", '">']) {
    const { answer, options } = plain(await workOf(LINK_1 + after));
    assert.deepEqual([answer, options], ['{"day": "tomorrow 😀"}', { formats: true }]);
  }
  await assert.rejects(workOf(`${LINK_1.slice(0, 40)}.${LINK_1.slice(41)}`), /damaged/);
});

test("only a link with a provider's mode is of version 2", async () => {
  const work = { schema: "{}", answer: "", options: { use: "tool", target: "gemini" } };
  assert.deepEqual(plain(await workOf(LINK_2)), work);
  assert.match(await fragmentOf(work), /^#v2\./);
  assert.match(await fragmentOf({ ...work, options: { formats: true } }), /^#v1\./);
});

test("a tab of version 1 opens whole", async () => {
  for (const place of [{ session: TAB_1 }, { state: TAB_1 }]) {
    openTab(place);
    await assertOpens({
      work: { schema: "s", answer: "a", options: { formats: true, documents: { "d.json": "d" } } },
      setAside: [{ schema: "t", answer: "b", options: { draft: "7" } }],
      droppedPicks: [],
    });
  }
});

test("a tab of version 2 opens whole, and leaves no old record behind", async () => {
  openTab({ session: TAB_2, state: TAB_2_HISTORY });
  await assertOpens({
    work: {
      schema: "s",
      answer: `[${"0,".repeat(60_000)}1]`,
      options: { unwrap: false, tool: "x", at: "$.output", gate: "zod" },
    },
    setAside: [{ answer: "from the history", by: "Clear" }, { documents: { "d.json": "d" } }],
    droppedPicks: ["y"],
  });
  assert.deepEqual(Object.keys(sessionStorage).sort(), ["misfit.2.text.1-2", "misfit.3"]);
});

const CROWDED = {
  work: { schema: "s".repeat(900), answer: "a", options: { documents: { keptAt: "d" }, use: "tool" } },
  setAside: ["x", "y", "z"].map((letter) => ({ answer: letter.repeat(1000) })),
  droppedPicks: [],
};

test("what does not fit in the storage still outlasts a reload", async () => {
  for (const room of [5000, 2000, 600, 0]) {
    openTab({ room });
    assert.equal(new TabStore().saveNow(CROWDED), room === 5000 ? "tab" : "reload");
    await assertOpens(CROWDED);
  }
});

test("a text that fits nowhere is reported, at once and after the reload", async () => {
  openTab({ room: 2000 });
  history.replaceState = () => assert.fail("The history entry is full too.");
  assert.equal(new TabStore().saveNow(CROWDED), "lost");
  const { work, isIncomplete } = await new TabStore().read();
  assert.deepEqual([plain(work), isIncomplete], [CROWDED.work, true]);
});
