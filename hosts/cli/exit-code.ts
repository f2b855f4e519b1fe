/** For the ends that no check decides. The core's `exitCode` gives the rest. */
export const EXIT = { passed: 0, trouble: 2 } as const;
