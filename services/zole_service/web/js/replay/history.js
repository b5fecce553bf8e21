// A table's exported history, indexed so that any moment costs one deal's worth of folding.

import { isServicesTurn, isTold } from "../felt/narration.js";
import { emptyTable, fold } from "./fold.js";

const INTERVENTIONS = ["table_paused", "table_resumed", "turn_extended", "deal_voided"];

export function markOf({ type, by, isDelay }) {
  if (type === "turn_timed_out") return isDelay ? "delay" : "timeout";
  const isByOperator = INTERVENTIONS.includes(type) || (type === "table_closed" && by === "operator");
  return isByOperator ? "intervention" : null;
}

export const drawnPart = ({ seq, type, at, by, data, opened }) => ({
  seq,
  type,
  at,
  by: by.kind,
  data,
  secret: opened?.data,
});

/** Reads NDJSON as it arrives. By default it keeps only what the viewer draws. */
export async function readEvents(answer, keep = drawnPart) {
  const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
  const events = [];
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) events.push(keep(JSON.parse(line)));
  }
  return events;
}

/** Without the deal in hand, whose cards are still sealed. */
export function finishedPart(events) {
  const ends = ["deal_finished", "deal_voided", "table_closed"];
  return events.slice(0, events.findLastIndex(({ type }) => ends.includes(type)) + 1);
}

/** The index of the last of the ascending `seqs` that is not after `seq`, or -1. */
export function lastUpTo(seqs, seq) {
  let [low, high] = [0, seqs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (seqs[middle] <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class History {
  /** The `seq`s of the events that can be stepped to, of deals' starts, and of marked events. */
  moments = [];
  starts = [];
  marks = [];
  /** By deal: `{number, dealt, result}`, where `dealt` is the `seq` to open it at. */
  deals = [];
  /** `{seq, scores}` at the start and after each payment. */
  standings = [];
  #before = [];

  constructor(events) {
    this.events = events;
    const table = emptyTable();
    let isDelay = false;
    for (const event of events) {
      const { seq, type, by, data } = event;
      // A timeout of the service's own turn is a delay, and so is the move that it then makes.
      if (type === "turn_timed_out") isDelay = isServicesTurn(table, data.seat);
      if (by === "timeout") event.isDelay = isDelay;
      if (type === "deal_started") {
        this.starts.push(seq);
        this.deals.push({ number: data.deal, dealt: seq, result: null });
        this.#before.push(structuredClone({ ...table, deal: null, result: null }));
      }
      fold(table, event);
      if (isTold(type)) this.moments.push(seq);
      if (markOf(event)) this.marks.push(seq);
      if (type === "cards_dealt") this.deals.at(-1).dealt = seq;
      if (type === "deal_finished") this.deals.at(-1).result = data;
      if (["table_created", "deal_finished", "pules_settled"].includes(type)) {
        this.standings.push({ seq, scores: table.seats.map(({ score }) => score) });
      }
    }
  }

  event(seq) {
    return this.events[seq - 1];
  }

  /** The table as it was after this event, with every hand open. */
  tableAt(seq) {
    const index = lastUpTo(this.starts, seq);
    const table = index < 0 ? emptyTable() : structuredClone(this.#before[index]);
    for (let next = this.starts[index] ?? 1; next <= seq; next++) fold(table, this.event(next));
    return table;
  }

  /** The events that are told, of the deal that this event belongs to. */
  dealAround(seq) {
    const index = lastUpTo(this.starts, seq);
    const [first, next] = [this.starts[index] ?? 1, this.starts[index + 1] ?? Infinity];
    return this.events.slice(first - 1, next - 1).filter(({ type }) => isTold(type));
  }
}
