import { testAllIn } from "./driver.js";

testAllIn("chromium");
