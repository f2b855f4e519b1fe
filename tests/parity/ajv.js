// Ajv's own answers, in the shape of our verdicts.
import Ajv2020 from "ajv/dist/2020.js";

const ajv = new Ajv2020({ strict: false, validateFormats: false, logger: false });
const NONE = { outcome: "none" };

/** A function from an answer's text to Ajv's verdict on it. */
export function ajvGate(schemaText) {
  // As good as a fresh instance, which would compile the meta-schema again.
  ajv.removeSchema();
  let validate;
  try {
    validate = ajv.compile(JSON.parse(schemaText));
  } catch (error) {
    return () => (error instanceof RangeError ? NONE : { outcome: "schema-refused", message: error.message });
  }
  return (answerText) => {
    if (validate.$async) return NONE;
    try {
      if (validate(JSON.parse(answerText))) return { outcome: "accepted" };
    } catch {
      return NONE;
    }
    const [{ instancePath, keyword, message }] = validate.errors;
    return { outcome: "refused", code: "behavior_output_invalid", instancePath, keyword, message };
  };
}
