// Finds the browsers that the tests drive, and gets those that are missing.
import fs from "node:fs";
import path from "node:path";
import * as installer from "@puppeteer/browsers";
import puppeteer from "puppeteer-core";
import { output, run } from "./run.js";
import { announce, toolCache } from "./setup.js";

const cacheDir = path.join(toolCache, "browsers");
const isRoot = process.getuid?.() === 0;
const programFiles = process.env.ProgramFiles ?? "C:\\Program Files";

/** How long to wait for a browser. It is reached only when something is broken, however busy the machine is. */
export const PATIENCE_MS = 120_000;

const BROWSERS = {
  chromium: {
    setting: "MISFIT_CHROMIUM",
    commands: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    places: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      path.join(programFiles, "Google", "Chrome", "Application", "chrome.exe"),
    ],
    debianPackage: "chromium",
    product: installer.Browser.CHROME,
  },
  firefox: {
    setting: "MISFIT_FIREFOX",
    commands: ["firefox-esr", "firefox"],
    places: [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      path.join(programFiles, "Mozilla Firefox", "firefox.exe"),
    ],
    debianPackage: "firefox-esr",
    product: installer.Browser.FIREFOX,
  },
};

/** @typedef {keyof typeof BROWSERS} BrowserName */

export const browserNames = /** @type {BrowserName[]} */ (Object.keys(BROWSERS));

/** @param {BrowserName[]} [names] */
export async function ensureBrowsers(names = browserNames) {
  for (const name of names) {
    if (await find(name)) continue;
    if (isRoot && fs.existsSync("/etc/debian_version") && output("apt-get", "--version"))
      installWithApt(name);
    // Ubuntu has apt-get, but not these packages.
    if (!(await find(name))) await download(name);
  }
}

/**
 * Starts a headless browser with a new profile.
 * @param {BrowserName} [name]
 */
export async function launch(name = "chromium") {
  const executablePath = await find(name);
  if (!executablePath) {
    throw new Error(`No ${name} was found. \`npm test\` installs one, or set ${BROWSERS[name].setting}.`);
  }
  if (name === "firefox")
    return puppeteer.launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  // Chromium does not start as root with its sandbox.
  return puppeteer.launch({
    executablePath,
    timeout: PATIENCE_MS,
    args: isRoot ? [...args, "--no-sandbox"] : args,
  });
}

/** @param {BrowserName} name */
async function find(name) {
  const { setting, commands, places, product } = BROWSERS[name];
  const chosen = process.env[setting];
  if (chosen && !fs.existsSync(chosen)) throw new Error(`${setting} is ${chosen}, which does not exist.`);
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = commands.flatMap((command) => folders.map((folder) => path.join(folder, command)));
  const downloaded = (await installer.getInstalledBrowsers({ cacheDir }))
    .filter(({ browser }) => browser === product)
    .map(({ executablePath }) => executablePath);
  return chosen || [...onPath, ...places, ...downloaded].find((file) => fs.existsSync(file));
}

/** @param {BrowserName} name */
function installWithApt(name) {
  const { debianPackage } = BROWSERS[name];
  announce(`installing ${debianPackage} with apt-get`);
  process.env.DEBIAN_FRONTEND = "noninteractive";
  run("apt-get", "update", "-qq");
  if (output("apt-cache", "show", debianPackage)) run("apt-get", "install", "-qq", debianPackage);
}

/** @param {BrowserName} name */
async function download(name) {
  const { product, setting } = BROWSERS[name];
  announce(`downloading ${product} into ${cacheDir}`);
  try {
    const platform = installer.detectBrowserPlatform();
    if (!platform) throw new Error("there is no build for this platform");
    const buildId = await installer.resolveBuildId(product, platform, installer.BrowserTag.STABLE);
    await installer.install({ browser: product, buildId, cacheDir });
  } catch (cause) {
    throw new Error(`Could not download ${product}. Install it, or set ${setting} to its path.`, { cause });
  }
}
