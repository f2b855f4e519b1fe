import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";

const SCHEMA = JSON.stringify(
  { type: "object", properties: { link: { type: "string", format: "uri" } }, required: ["link"] },
  null,
  2,
);
const ERROR = `openai.BadRequestError: Error code: 400 - {'error': {'message': "Invalid schema for response_format 'page': In context=('properties', 'link'), 'uri' is not a valid format.", 'type': 'invalid_request_error'}}`;

const COMMAND = `curl https://api.openai.com/v1/chat/completions -d '{
  "model": "gpt-4o",
  "tools": [{"type": "function", "function": {
    "name": "get_tide",
    "strict": true,
    "parameters": {
      "type": "object",
      "properties": {"unit": {"type": "string", "default": "m"}},
      "required": ["unit"],
      "additionalProperties": false
    }
  }}]
}'`;
const TOOL_ERROR = `{"error": {"message": "Invalid schema for function 'get_tide': In context=('properties', 'unit'), 'default' is not permitted.", "type": "invalid_request_error"}}`;

const underlined = async (tab) => {
  await tab.settle();
  return tab.page.$$eval("#schema-editor .underline", (marks) =>
    marks.map((mark) => mark.textContent).join(""),
  );
};

inBrowsers(["chromium", "firefox"], (it) => {
  it("goes from a pasted 400 to a rewrite that is accepted, and back in one step", async (tab) => {
    await tab.check(SCHEMA, ERROR);
    assert.match(
      await tab.text("#findings"),
      /about #\/properties\/link.*would also refuse the schema's root/s,
    );
    await tab.click("Show in schema");
    assert.deepEqual(await tab.selection(), ["Schema", '"format": "uri"']);
    await tab.click("Rewrite");
    assert.match(
      await tab.text("dialog[open]"),
      /OpenAI strict.*accepted.*invalid answers.*"format".*Rules out.*Closed/s,
    );
    await tab.click("Apply");
    assert.match(await tab.waitFor('#providers [aria-pressed="true"]', "accepted"), /^Strict/);
    assert.equal(JSON.parse(await tab.contents("Schema")).additionalProperties, false);
    await tab.press("Mod", "z");
    assert.deepEqual([await tab.contents("Schema"), await tab.contents("Answer")], [SCHEMA, ERROR]);
  });

  it("goes from a strict tool's 400 to an accepted request, and is never green before that", async (tab) => {
    await tab.check(COMMAND, TOOL_ERROR);
    await tab.click("Providers");
    assert.match(await tab.waitFor('#providers [value="as-sent"]', "refused"), /OpenAI strict/);
    await tab.click("Violations");
    await tab.click("Rewrite the schema");
    assert.match(await tab.text("dialog[open]"), /OpenAI strict.*accepted.*Removed "default"/s);
    await tab.click("Apply");
    await tab.waitFor('#providers [value="as-sent"]', "accepted");
    assert.equal(await tab.contents("Schema"), COMMAND.replace(', "default": "m"', ""));
  });

  it("shows the providers while the answer box is empty, with the chosen one's findings underlined", async (tab) => {
    await tab.paste("Schema", SCHEMA);
    await tab.focus("Answer");
    await tab.press("Mod", "a");
    await tab.press("Backspace");
    assert.doesNotMatch(await tab.status(), /refused/);
    assert.match(
      await tab.waitFor("#providers", "No provider was called"),
      /OpenAI.*refused.*Anthropic.*Gemini/s,
    );
    assert.match(await underlined(tab), /"type": "object".*"format": "uri"/);
    await tab.clickOn('#providers [value="anthropic"]');
    assert.equal(await underlined(tab), '"type": "object"');
    await tab.click("Rewrite for Anthropic strict");
    await tab.text("dialog[open]");
    await tab.click("Copy");
    assert.equal(JSON.parse(await tab.copied()).properties.link.format, "uri");
    await tab.paste("Answer", "{}");
    assert.match(await tab.status(), /refused/);
    assert.deepEqual([await tab.isVisible("#findings"), await underlined(tab)], [true, ""]);
  });
});
