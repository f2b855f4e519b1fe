// Misfit against Ajv on real configuration files.
import assert from "node:assert/strict";
import { MANIFEST_SCHEMA, manifestTexts } from "./manifest-data.js";
import { misfit } from "./module.js";
import { ajvPeer } from "./peers.js";
import { printRace, race } from "./race.js";

export function manifests() {
  const [schema, validate] = [misfit.compile(MANIFEST_SCHEMA), ajvPeer(MANIFEST_SCHEMA)];
  const answers = manifestTexts().filter((answer) => validate(answer) === null);
  const passAll = (/** @type {(answer: string) => boolean} */ passes) => () =>
    assert.ok(answers.every(passes));
  const contestants = {
    "Misfit check": passAll((answer) => schema.check(answer).verdict.outcome === "accepted"),
    "Misfit verdict": passAll((answer) => schema.verdict(answer).outcome === "accepted"),
    Ajv: passAll((answer) => validate(answer) === null),
  };
  const title = `Manifests: ${answers.length} valid package.json files, under one compiled schema`;
  printRace(title, race(contestants, 200), answers.length);
}
