// Swagger UI, made to carry a reader through a first game.
//
// No fixed example can be a legal move, since the cards are shuffled. So the page keeps the token
// and the table that the reader makes, and puts a move that is legal now into "Make a move".

const ACTIONS = ["/v1/tables/{table_id}/actions", "post"];
const POLL_MS = 500;
const MOST_POLLS = 60;

// For this tab alone, as it may be an operator's token.
const kept = {
  get: (name) => sessionStorage.getItem(`zole.docs.${name}`),
  set: (name, value) => sessionStorage.setItem(`zole.docs.${name}`, value),
};

const keepTheToken = () => ({
  statePlugins: {
    auth: {
      wrapActions: {
        authorize: (original) => (schemes) => {
          kept.set("token", schemes.bearer?.value ?? "");
          return original(schemes);
        },
        logout: (original) => (names) => {
          kept.set("token", "");
          return original(names);
        },
      },
    },
  },
});

function useToken(token) {
  kept.set("token", token);
  ui.preauthorizeApiKey("bearer", token);
}

function fillInTable(id) {
  const paths = ui.specSelectors.specJson().get("paths").toJS();
  for (const [path, operations] of Object.entries(paths)) {
    if (!path.startsWith("/v1/tables/{table_id}")) continue;
    for (const method of Object.keys(operations).filter((key) => key !== "parameters")) {
      ui.specActions.changeParam([path, method], "table_id", "path", id);
    }
  }
}

let [move, following] = [null, 0];

function fillInMove(action) {
  move = action;
  const value = JSON.stringify(move, null, 2);
  ui.oas3Actions.setRequestBodyValue({ value, pathMethod: ACTIONS });
}

/** Opening the operation puts the document's fixed example back, so the real move follows it. */
const keepTheMove = () => ({
  statePlugins: {
    oas3: {
      wrapActions: {
        setRequestBodyValue: (original) => (change) => {
          const example = ui.specSelectors.specJson().getIn(["components", "examples", "Action"]);
          const [fixed, real] = [example.get("value"), move].map((x) => JSON.stringify(x, null, 2));
          if (move && change.value === fixed && fixed !== real) setTimeout(() => fillInMove(move));
          return original(change);
        },
      },
    },
  },
});

/** Waits for the bots, until it is the reader's turn. */
async function follow(id) {
  const round = ++following;
  kept.set("table", id);
  fillInTable(id);
  for (let polls = 0; polls < MOST_POLLS && kept.get("token"); polls++) {
    const headers = { Authorization: `Bearer ${kept.get("token")}` };
    const answer = await fetch(`v1/tables/${id}`, { headers });
    const view = answer.ok && (await answer.json());
    if (round !== following || !view || view.status !== "playing") return;
    if (view.turn.seat === view.you) return fillInMove(view.legal_actions[0]);
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    if (round !== following) return;
  }
}

/** Opened by a link, as after a reload, Swagger UI loses a path's parameters that are `$ref`s. */
function withPathParametersInline(reference) {
  const named = ({ $ref }) => $ref && reference.components.parameters[$ref.split("/").at(-1)];
  for (const path of Object.values(reference.paths)) {
    path.parameters &&= path.parameters.map((parameter) => named(parameter) ?? parameter);
  }
  return JSON.stringify(reference);
}

function learnFrom(response) {
  const { ok, body, url } = response;
  if (ok && body?.openapi) response.text = withPathParametersInline(body);
  const isOwnNewToken = body?.token && (!kept.get("token") || url.endsWith("/me/tokens"));
  if (ok && isOwnNewToken) useToken(body.token);
  if (ok && body?.legal_actions && body.you !== null) follow(body.id);
  return response;
}

function carryOn() {
  if (kept.get("token")) useToken(kept.get("token"));
  if (kept.get("table")) follow(kept.get("table"));
}

const ui = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  plugins: [keepTheToken, keepTheMove],
  responseInterceptor: learnFrom,
  onComplete: carryOn,
});
