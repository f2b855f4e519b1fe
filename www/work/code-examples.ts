// The examples whose schema is source code. Their lines are short enough for the box.

export const PYDANTIC_CLASS = `from datetime import date
from pydantic import BaseModel, Field


class Line(BaseModel):
    sku: str
    qty: int = Field(ge=1)


class Invoice(BaseModel):
    """What a customer owes."""

    number: str = Field(max_length=8)
    due: date
    lines: list[Line]
    note: str | None = None`;

export const PYDANTIC_ANSWER = `{
  "number": "INV-2041",
  "due": "2025-03-01",
  "lines": [
    { "sku": "TEA-250", "qty": 0 },
    { "sku": "MUG-01", "qty": "2" }
  ]
}`;

export const ZOD_SCHEMA = `import { z } from "zod";

const Step = z.object({
  text: z.string().min(1),
  minutes: z.int().positive(),
});

export const Recipe = z.strictObject({
  title: z.string().max(60),
  level: z.enum(["easy", "hard"]),
  steps: z.array(Step).min(1),
});`;

export const ZOD_ANSWER = `{
  "title": "Flatbread",
  "level": "Easy",
  "steps": [
    { "text": "Knead", "minutes": 10 },
    { "text": "", "minutes": 2 }
  ]
}`;

export const TYPESCRIPT_TYPE = `type Priority = "low" | "high";

interface Ticket {
  title: string;
  priority: Priority;
  /** When it was first seen. */
  opened: Date;
  labels?: string[];
}`;

export const TYPESCRIPT_ANSWER = `{
  "title": "Login fails",
  "priority": "urgent",
  "opened": "yesterday",
  "labels": ["auth"]
}`;
