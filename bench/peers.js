// The validators that Misfit is measured against. Each goes from text to result, so each pays for JSON.parse.
import { Validator as Cfworker } from "@cfworker/json-schema";
import { validator as schemasafe } from "@exodus/schemasafe";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Validator as Ata } from "ata-validator";

/** @typedef {(schema: string) => (answer: string) => unknown} Peer */

const ajv = new Ajv2020({ strict: false, validateFormats: false, logger: false });
// The meta-schema is compiled beforehand.
ajv.compile({});

/**
 * The first error, or null.
 * @param {string} schema
 */
export function ajvPeer(schema) {
  ajv.removeSchema();
  const validate = ajv.compile(JSON.parse(schema));
  if ("$async" in validate) throw new Error("Ajv would return a promise.");
  return (/** @type {string} */ answer) => (validate(JSON.parse(answer)) ? null : validate.errors?.[0]);
}

/** @type {Record<string, Peer>} */
export const PEERS = {
  Ajv: ajvPeer,
  "@exodus/schemasafe"(schema) {
    const validate = schemasafe(JSON.parse(schema), {
      mode: "spec",
      includeErrors: true,
      formatAssertion: false,
      $schemaDefault: "https://json-schema.org/draft/2020-12/schema",
    });
    return (answer) => validate(JSON.parse(answer)) || validate.errors;
  },
  "ata-validator"(schema) {
    const validator = new Ata(JSON.parse(schema));
    return (answer) => validator.validate(JSON.parse(answer));
  },
  "@cfworker/json-schema"(schema) {
    const validator = new Cfworker(JSON.parse(schema), "2020-12", true);
    return (answer) => validator.validate(JSON.parse(answer));
  },
};

/**
 * A peer that throws is charged only the time until it did.
 * @template T
 * @param {() => T} run
 */
export function attempt(run) {
  try {
    return run();
  } catch {
    return undefined;
  }
}
