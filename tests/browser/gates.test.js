import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";

const FIELDS = {
  qty: { title: "Qty", type: "integer" },
  due: { title: "Due", type: "string", format: "date" },
};
const INVOICE = { title: "Invoice", type: "object", properties: FIELDS };

inBrowsers(["chromium"], (it) => {
  it("a likely library that refuses a valid answer turns the pass amber, and underlines the place", async (tab) => {
    const schema = { ...INVOICE, properties: { to: { title: "To", type: "string", format: "email" } } };
    assert.match(
      await tab.check(schema, { to: "ann@shop.test" }),
      /^Matches the schema\s+But Pydantic would refuse it/,
    );
    assert.equal((await tab.texts("#status .match.warning")).length, 1);
    assert.deepEqual(await tab.texts("#answer-editor .underline"), ['"ann@shop.test"']);
    assert.match(
      await tab.text("#gates"),
      /Pydantic would refuse it\. to: .*type=value_error.*custom validators/s,
    );
    await tab.click("Show it");
    assert.deepEqual(await tab.selection(), ["Answer", '"ann@shop.test"']);
  });

  it("says why a library lets a violation through, and keeps the choice of library", async (tab) => {
    await tab.check(INVOICE, { qty: "2" });
    assert.deepEqual(await tab.texts(".let-through"), ['Pydantic turns "2" into 2.']);
    await tab.select("#gate", "all");
    await tab.status();
    const outcomes = [
      "Pydantic would accept it",
      "Zod would refuse it",
      "MCP TypeScript SDK 1 would refuse it",
    ];
    assert.deepEqual(await tab.texts("#gate-answers strong"), outcomes);
    await tab.select("#gate", "zod");
    await tab.status();
    await tab.reload();
    await tab.status();
    assert.deepEqual(await tab.texts("#status .library .headline, .let-through"), ["Zod would refuse it"]);
  });

  it("lets the library that the user chose decide", async (tab) => {
    await tab.check(INVOICE, { qty: "2" });
    assert.equal((await tab.texts("#status .match.bad")).length, 1);
    await tab.select("#gate", "pydantic");
    assert.match(await tab.status(), /^[^.]*Pydantic/);
    assert.deepEqual(await tab.texts("#status .match.bad"), []);
  });

  it("is amber for a pass in which the schema describes few keys", async (tab) => {
    await tab.check({ properties: { id: { type: "integer" } } }, { id: 1, a: 2, b: 3, c: 4, d: 5 });
    assert.equal((await tab.texts("#status .match.warning .caveat")).length, 1);
  });

  it("warns of a value that lacks its format, with no library", async (tab) => {
    const schema = { properties: { due: { format: "date" } } };
    assert.match(await tab.check(schema, { due: "soon" }), /1 value lacks its format.*accepted$/);
    assert.deepEqual(await tab.texts("#answer-editor .underline"), ['"soon"']);
    assert.deepEqual(await tab.texts("#gate-answers li"), []);
  });

  it("says beside the verdict that a draft 7 line is the only cause", async (tab) => {
    const schema = { $schema: "http://json-schema.org/draft-07/schema#", type: "object", properties: FIELDS };
    assert.match(
      await tab.check(schema, { qty: 2 }),
      /does not compile.*only cause.*would accept the answer/,
    );
    assert.match(
      await tab.check(schema, { qty: "2" }),
      /only cause.*refuse the answer: \/qty must be integer/,
    );
  });
});
