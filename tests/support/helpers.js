import { check } from "../../dist/misfit.js";

/** Text as it stands, and anything else as JSON. */
export const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const report = (schema, answer, options) => check(text(schema), text(answer), options);
export const faults = ({ violations }) => violations.map(({ path, keyword }) => `${path} ${keyword}`);
export const noteKinds = ({ notes }) => notes.map(({ kind }) => kind);
export const noteOf = ({ notes }, wanted) => notes.find(({ kind }) => kind === wanted);
export const issueCodes = ({ schemaIssues }) => schemaIssues.map(({ code }) => code);
export const selected = (source, { start, end }) => source.slice(start, end);
export const range = (length, make = (index) => index) => Array.from({ length }, (_, index) => make(index));
