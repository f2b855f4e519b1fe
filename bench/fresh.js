// Run by speed.js in a process of its own: the first rounds, before V8 has optimised anyone's code.
import fs from "node:fs";
import { misfit } from "./module.js";
import { attempt, PEERS } from "./peers.js";
import { race } from "./race.js";

const ROUNDS = 4;

/** @type {{ peer: string, pairs: { schema: string, answer: string }[] }} */
const { peer, pairs } = JSON.parse(fs.readFileSync(0, "utf8"));
const contestants = {
  "Misfit check": () => pairs.map(({ schema, answer }) => misfit.check(schema, answer).status),
  [peer]: () => pairs.map(({ schema, answer }) => !attempt(() => PEERS[peer]?.(schema)(answer))),
};
console.log(JSON.stringify(race(contestants, ROUNDS)));
