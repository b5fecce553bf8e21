// Everyday lines that must compile, and mistakes that must not. Nothing here is run.
import type { components } from "./schema.js";

type Schemas = components["schemas"];

export const firstAction = (view: Schemas["View"]): Schemas["Action"] => view.legal_actions[0];

export function played(event: Schemas["AnyEvent"]): Schemas["CardPlayedEvent"]["data"] | null {
  return event.type === "card_played" ? event.data : null;
}

export const streamedView = (event: Schemas["AnyEvent"]): Schemas["View"] | undefined => event.view;

export const table: Schemas["NewTable"] = { rules: { deals: 3 } };
export const match: Schemas["QuickMatch"] = {};

// @ts-expect-error A misspelt field.
export const misspelt = (view: Schemas["View"]) => view.legal_action;
// @ts-expect-error A field that only some events have.
export const notNarrowed = (event: Schemas["AnyEvent"]): string => event.data.card;
// @ts-expect-error A misspelt action.
export const noAction: Schemas["Action"] = { type: "plya", card: "QC" };
