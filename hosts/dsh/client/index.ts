// The plugin's entry point in DSH's page.
import { createElement, type FunctionComponent } from "react";
import type { Endpoints } from "../protocol.ts";
import { CardDecorator } from "./card-decorator.ts";
import { type Context, connect, type SlotProps } from "./host.ts";
import { StuckNotices } from "./stuck-notices.ts";

export const inject = ["slots", "connection"];

export function apply(ctx: Context): void {
  const plugin = connect(ctx);
  const mount = (slot: string, component: FunctionComponent<SlotProps & { plugin: Endpoints }>) =>
    ctx.slots.inject(slot, () =>
      ctx.slots.register({ name: slot, id: "misfit" }, (props) =>
        createElement(component, { ...props, plugin }),
      ),
    );
  mount("conversation.input.dock", StuckNotices);
  // It draws nothing there, but the header lives as long as the session is on screen.
  mount("conversation.session.header.utilities", CardDecorator);
}
