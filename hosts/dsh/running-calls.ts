// Knows which calls are running and for how long, and ends one on request.
import type { ApprovalRequest, Execution } from "./host.ts";
import type { StuckCall } from "./protocol.ts";

const SKIPPED =
  "The user skipped this tool call because it was unresponsive. Do not retry it. " +
  "It may have done part of its work. Go on another way, or tell the user what is missing.";

const SKIPPED_RESULT = {
  isError: true,
  content: [{ type: "text", text: SKIPPED }],
  error: { message: SKIPPED, info: { name: "ToolSkipped", code: "TOOL_SKIPPED" } },
};

interface Running {
  sessionId: string | undefined;
  callId: string;
  name: string;
  /** Undefined while the call waits for the user. */
  since: number | undefined;
  skip(): void;
}

export class RunningCalls {
  readonly #calls = new Set<Running>();

  /** A skip aborts the tool, and does not wait for it: a stuck tool may never settle. */
  async run(execution: Execution, next: () => Promise<unknown>): Promise<unknown> {
    const { agent, callId, name, signal } = execution;
    const skips = new AbortController();
    // Listens before the tool does, so that the skip wins the race against the tool's own "aborted".
    const skipped = new Promise((resolve) =>
      skips.signal.addEventListener("abort", () => resolve(SKIPPED_RESULT)),
    );
    const call = { sessionId: agent?.session.id, callId, name, since: Date.now(), skip: () => skips.abort() };
    this.#calls.add(call);
    execution.signal = AbortSignal.any([signal, skips.signal]);
    try {
      return await Promise.race([skipped, next()]);
    } finally {
      execution.signal = signal;
      this.#calls.delete(call);
    }
  }

  /** Time spent waiting for the user's approval does not count as running time. */
  async awaitApproval({ agent, callId }: ApprovalRequest, next: () => Promise<unknown>): Promise<unknown> {
    const call = this.#find(agent?.session.id, callId);
    if (call) call.since = undefined;
    try {
      return await next();
    } finally {
      if (call) call.since = Date.now();
    }
  }

  stuck(sessionId: string, afterMs: number): StuckCall[] {
    const now = Date.now();
    return [...this.#calls]
      .filter((call) => call.sessionId === sessionId)
      .map(({ callId, name, since = now }) => ({ callId, name, runningMs: now - since }))
      .filter(({ runningMs }) => runningMs >= afterMs);
  }

  /** False if the call has ended in the meantime. */
  skip(sessionId: string, callId: string): boolean {
    const call = this.#find(sessionId, callId);
    call?.skip();
    return call !== undefined;
  }

  #find(sessionId: string | undefined, callId: string | undefined): Running | undefined {
    return [...this.#calls].find((call) => call.sessionId === sessionId && call.callId === callId);
  }
}
