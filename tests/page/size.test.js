import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const LIMIT = 1_500_000;

test("the built page is at most 1,500 kB gzipped", () => {
  const { length } = gzipSync(fs.readFileSync(new URL("../../dist/misfit.html", import.meta.url)));
  assert.ok(length <= LIMIT, `It is ${length - LIMIT} bytes over.`);
});
