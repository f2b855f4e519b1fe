// A notice with a Skip button for each call that has run too long.
import { type CSSProperties, createElement, type ReactNode, useEffect, useState } from "react";
import type { Endpoints, StuckCall } from "../protocol.ts";
import type { SlotProps } from "./host.ts";

const POLL_MS = 500;

const NOTICE: CSSProperties = {
  display: "flex",
  alignItems: "center",
  gap: 12,
  boxSizing: "border-box",
  width: "calc(100% - 2 * var(--dsh-composer-side-clearance, 0px))",
  maxWidth: "var(--dsh-composer-card-max-width)",
  margin: "0 auto 6px",
  padding: "6px 6px 6px 14px",
  border: "1px solid #d9a400",
  borderRadius: 12,
  background: "var(--dsw-specific-tip)",
  color: "var(--dsw-alias-label-primary)",
  fontSize: 13,
};

const BUTTON: CSSProperties = {
  marginLeft: "auto",
  padding: "4px 14px",
  border: "1px solid currentColor",
  borderRadius: 8,
  background: "none",
  color: "inherit",
  font: "inherit",
  cursor: "pointer",
};

export function StuckNotices({
  sessionId,
  useSession,
  plugin,
}: SlotProps & { plugin: Endpoints }): ReactNode {
  // A call that waits for the user's answer is not stuck.
  const isBusy = useSession(({ runningCalls, pending }) => runningCalls.length > 0 && pending.length === 0);
  const [calls, setCalls] = useState<StuckCall[]>([]);

  useEffect(() => {
    if (!isBusy) return;
    let isCurrent = true;
    const poll = async () => {
      // DSH shows a lost connection itself, and the next poll tries again.
      const stuck = await plugin.stuck({ sessionId }).catch(() => []);
      if (isCurrent) setCalls(stuck);
    };
    const timer = setInterval(poll, POLL_MS);
    return () => {
      isCurrent = false;
      clearInterval(timer);
      setCalls([]);
    };
  }, [isBusy, sessionId, plugin]);

  return calls.map((call) =>
    createElement(Notice, {
      key: call.callId,
      call,
      skip: () => plugin.skip({ sessionId, callId: call.callId }),
    }),
  );
}

function Notice({ call, skip }: { call: StuckCall; skip(): Promise<unknown> }): ReactNode {
  const [failure, setFailure] = useState<string>();
  const onClick = () =>
    skip().catch((error) => setFailure(`The call could not be skipped: ${error.message}`));
  return createElement(
    "div",
    { style: NOTICE },
    createElement("span", { role: "status" }, failure ?? `The ${call.name} call may be unresponsive.`),
    // Outside the status, which a screen reader would read out every second.
    createElement("span", { style: { opacity: 0.7 } }, `Running for ${Math.floor(call.runningMs / 1000)} s`),
    createElement("button", { type: "button", style: BUTTON, onClick }, "Skip"),
  );
}
