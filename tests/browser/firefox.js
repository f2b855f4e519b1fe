import { testAllIn } from "./driver.js";

testAllIn("firefox");
