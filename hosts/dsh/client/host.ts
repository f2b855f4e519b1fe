// The part of DSH's page that the plugin uses.
import type { FunctionComponent } from "react";
import { CHANNEL, type Endpoints } from "../protocol.ts";

export interface SessionSnapshot {
  runningCalls: readonly { callId: string }[];
  /** Questions and approvals that wait for the user. */
  pending: readonly unknown[];
  nodes: readonly unknown[];
}

/** What DSH gives every component in a session's slots. */
export interface SlotProps {
  sessionId: string;
  useSession<T>(select: (session: SessionSnapshot) => T): T;
}

export interface Context {
  slots: {
    inject(slot: string, register: () => unknown): void;
    register(entry: { name: string; id: string }, component: FunctionComponent<SlotProps>): unknown;
  };
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        request: unknown,
      ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>;
    };
  };
}

export function connect({ connection }: Context): Endpoints {
  const endpoint =
    <T>(name: keyof Endpoints) =>
    async (request: object) => {
      const reply = await connection.rpc.call(CHANNEL, name, request);
      if (!reply.ok) throw new Error(reply.error.message);
      return reply.value as T;
    };
  return { decorations: endpoint("decorations"), stuck: endpoint("stuck"), skip: endpoint("skip") };
}
