// Three phones. Each knows only what its stream of notices tells it. `evening` plays two tables at
// once by invitation, and then a rematch of the first.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Notice = components["schemas"]["AnyNotice"];
type Api = ReturnType<typeof createClient<paths>>;

async function ok<T>(request: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const at = (table_id: string) => ({ params: { path: { table_id } } });

async function* notices(api: Api): AsyncGenerator<Notice> {
  const body = await ok(api.GET("/v1/players/me/notices/stream", { parseAs: "stream" }));
  if (body === null) return;
  let unfinished = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}

async function signUp(baseUrl: string, name: string) {
  const nobody = createClient<paths>({ baseUrl });
  const { id, token } = await ok(nobody.POST("/v1/players", { body: { name } }));
  const headers = { Authorization: `Bearer ${token}` };
  return { id, api: createClient<paths>({ baseUrl, headers }) };
}

/** Acts on each notice until three tables have closed. Returns a line for each. */
async function follow(api: Api, wantsRematchOf?: string): Promise<string[]> {
  const heard: string[] = [];
  let closed = 0;
  for await (const notice of notices(api)) {
    heard.push(`${notice.type} ${notice.table}`);
    switch (notice.type) {
      case "invited": {
        const { table, invite } = notice;
        const params = { path: { table_id: table }, query: { invite } };
        const preview = await ok(api.GET("/v1/tables/{table_id}/preview", { params }));
        if (preview.rules.stake > 0) throw new Error("Nobody mentioned a stake.");
        await ok(api.POST("/v1/tables/{table_id}/seats", { ...at(table), body: { invite } }));
        break;
      }
      case "table_started": {
        const table = at(notice.table);
        await ok(api.POST("/v1/tables/{table_id}/messages", { ...table, body: { phrase: "good_luck" } }));
        break;
      }
      case "your_turn": {
        const view = await ok(api.GET("/v1/tables/{table_id}", at(notice.table)));
        const body = view.legal_actions[0];
        await ok(api.POST("/v1/tables/{table_id}/actions", { ...at(notice.table), body }));
        break;
      }
      case "rematch_offered":
        await ok(api.POST("/v1/tables/{table_id}/rematch", at(notice.table)));
        break;
      case "table_closed":
        if (notice.table === wantsRematchOf) {
          await ok(api.POST("/v1/tables/{table_id}/rematch", at(notice.table)));
        }
        if (++closed === 3) return heard;
    }
  }
  throw new Error("The stream ended.");
}

export async function evening(baseUrl: string) {
  const [host, ...guests] = await Promise.all(
    ["Anna", "Jānis", "Женя"].map((name) => signUp(baseUrl, name)),
  );
  const tables: string[] = [];
  while (tables.length < 2) {
    const body = { private: true, rules: { deals: 1, deal_pause_ms: 0 } };
    const { id } = await ok(host.api.POST("/v1/tables", { body }));
    for (const guest of guests) {
      const body = { player: guest.id };
      await ok(host.api.POST("/v1/tables/{table_id}/invitations", { ...at(id), body }));
    }
    tables.push(id);
  }
  const heard = await Promise.all([follow(host.api, tables[0]), ...guests.map(({ api }) => follow(api))]);
  const { messages } = await ok(host.api.GET("/v1/tables/{table_id}/messages", at(tables[0])));
  return { tables, heard, phrases: messages.map((message) => message.phrase) };
}
