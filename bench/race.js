/**
 * Runs the contestants in turns, and gives each one's best time in milliseconds.
 * @param {Record<string, () => unknown>} contestants
 * @param {number} rounds
 */
export function race(contestants, rounds) {
  /** @type {Record<string, number>} */
  const best = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contestants)) {
      const start = performance.now();
      run();
      best[name] = Math.min(best[name] ?? Number.POSITIVE_INFINITY, performance.now() - start);
    }
  }
  return best;
}

/**
 * Prints each contestant's time for one unit of work, and how many times faster each of ours is than each peer.
 * @param {string} title
 * @param {Record<string, number>} times
 * @param {number} units
 */
export function printRace(title, times, units) {
  const ours = Object.entries(times).filter(([name]) => name.startsWith("Misfit"));
  console.log(`\n${title}`);
  for (const [name, ms] of Object.entries(times)) {
    const each = ms / units;
    const time = each >= 1 ? `${each.toFixed(1)} ms` : `${(each * 1000).toFixed(2)} µs`;
    const ratios = name.startsWith("Misfit")
      ? []
      : ours.map(([own, ownMs]) => `${own} is ${(ms / ownMs).toFixed(2)}×`);
    console.log(`  ${name.padEnd(24)}${time.padStart(12)}   ${ratios.join(", ")}`);
  }
}
