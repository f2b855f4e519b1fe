// The part of DSH 0.1.0-rc.8 that the plugin uses.

export interface ToolCallBlock {
  type: "tool-call";
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
}

export type Chunk =
  | { type: "tool-call-delta"; id: string; argumentsDelta: string }
  | { type: "block-end"; block: ToolCallBlock | { type: "text" | "reasoning" } }
  | { type: "block-start" | "text-delta" | "reasoning-delta" | "usage" | "finish" };

export interface ToolSchema {
  name: string;
  parameters?: { properties?: Record<string, { enum?: unknown[] }> };
}

export interface ModelRequest {
  sessionId?: string;
  tools?: ToolSchema[];
}

export interface Session {
  id: string;
  events: readonly SessionEvent[];
}

export interface SessionEvent {
  type: string;
  data: { chunk?: Chunk };
}

export interface Execution {
  callId: string;
  name: string;
  agent?: { session: Session };
  signal: AbortSignal;
}

export type ApprovalRequest = Partial<Pick<Execution, "callId" | "agent">>;

interface Events {
  "llm/stream"(request: ModelRequest, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>;
  "tools/execute"(execution: Execution, next: () => Promise<unknown>): Promise<unknown>;
  "approval/request"(request: ApprovalRequest, next: () => Promise<unknown>): Promise<unknown>;
}

interface Services {
  tools: { register(tool: object): void };
  sessions: { get(id: string): Session | undefined };
  sessionPersistence: { inspect(id: string): Promise<Pick<Session, "events">> };
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } };
  settings: { register?<T>(section: string, schema: (value: T) => T, options: { base: T }): { get(): T } };
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<object>,
        options: { authority: "loopback" | "trusted-host" },
      ): void;
    };
  };
}

export interface Context extends Services {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void;
  /** Runs the callback if and when the profile has these services. */
  inject(services: (keyof Services)[], callback: (ctx: Context) => void): void;
  get<Name extends keyof Services>(service: Name): Services[Name] | undefined;
}
