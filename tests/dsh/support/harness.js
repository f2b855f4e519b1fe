// The real DSH, in a home of its own, with nothing to talk to but the mock model.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { ensureDsh } from "../../../scripts/setup-dsh.js";
import { pack, scratch } from "../../hosts/support/scratch.js";
import { examplesOf } from "../../support/manual.js";

/** The rows that would reach out, or ask the model for something besides the task. */
const DISABLED = [
  "session-telemetry-otel",
  "web-search-deepseek",
  "tool-web",
  "llm-pi-ai",
  "session-title-llm",
];
const GIVE_UP_MS = 120_000;

export async function installDsh(model) {
  const { node, host } = ensureDsh();
  const home = scratch({ "cordis.patch.yml": DISABLED.map((id) => ({ id, disabled: true })) });
  const workspace = scratch();
  const env = {
    PATH: [path.dirname(node), path.join(host, "node_modules/.bin"), process.env.PATH].join(path.delimiter),
    HOME: scratch(),
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: "1",
    DEEPSEEK_API_KEY: "dummy",
    DEEPSEEK_BASE_URL: model.url,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const run = (command, args, options) =>
    promisify(execFile)(command, args, { cwd: workspace, env, timeout: GIVE_UP_MS, ...options });

  // The install is the manual's own.
  const { body } = examplesOf("dsh.md").find(({ body }) => body.includes("dsh plugin"));
  await run("sh", ["-ec", body], { cwd: path.dirname(pack()) });

  return {
    workspace,
    setSettings: (yaml) => fs.writeFileSync(path.join(home, "settings.yaml"), yaml),
    runHeadless: (more) =>
      run("dsh", ["--profile", "headless", "Do the task."], { env: { ...env, ...more } }),
    startWeb: (more) =>
      served(
        spawn("dsh", ["--profile", "web", "--no-open", "--port", "0"], {
          cwd: workspace,
          env: { ...env, ...more },
        }),
      ),
  };
}

function served(server) {
  const ended = once(server, "exit");
  const stop = () => {
    server.kill();
    return ended;
  };
  return new Promise((resolve, reject) => {
    let printed = "";
    const read = (text) => {
      printed += text;
      const [url] = printed.match(/http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/) ?? [];
      if (url) resolve({ url, stop });
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    ended.then(() => reject(new Error(`DSH ended before it served its page:\n${printed}`)), reject);
  });
}
