// What the plugin's browser half may ask of its other half.

export const CHANNEL = "/misfit";

export interface StuckCall {
  callId: string;
  name: string;
  runningMs: number;
}

export interface Decorations {
  /** The ids of the calls that get a badge. */
  changedCalls: string[];
  renderEscapes: boolean;
}

export interface Endpoints {
  decorations(request: { sessionId: string }): Promise<Decorations>;
  stuck(request: { sessionId: string }): Promise<StuckCall[]>;
  skip(request: { sessionId: string; callId: string }): Promise<boolean>;
}
