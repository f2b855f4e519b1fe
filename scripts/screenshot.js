// node scripts/screenshot.js renews docs/screenshot.png from the built page.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ensureBrowsers, launch } from "./browsers.js";
import { root } from "./run.js";

await ensureBrowsers(["chromium"]);
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.setViewport({ width: 1366, height: 680, deviceScaleFactor: 1.5 });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "light" }]);
  await page.goto(pathToFileURL(path.join(root, "dist", "misfit.html")).href);
  await page.locator(".violation:nth-child(2) button").click();
  // With the focus in the box, a sentence would cover the other underlines.
  await page.click(".tagline");
  await page.screenshot({ path: `${path.join(root, "docs", "screenshot")}.png` });
  console.error("Wrote docs/screenshot.png");
} finally {
  await browser.close();
}
