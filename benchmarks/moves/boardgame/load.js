// Plays matches at once and prints how many moves were acknowledged, as JSON.
// It speaks the socket protocol itself, which leaves more CPU to the server than the stock client.
// Usage: node load.js PORT GAMES WARM_UP_SECONDS SECONDS
const { io } = require("socket.io-client");
const { legalCards } = require("./tricks");

const [port, games, warmUp, seconds] = process.argv.slice(2).map(Number);
const url = `http://127.0.0.1:${port}`;
let latencies = [];

function connect(seat) {
  const socket = io(`${url}/tricks`, { transports: ["websocket"], forceNew: true });
  const player = { id: String(seat), socket, match: null, state: null, wake: () => {} };
  const receive = (match, state) => {
    if (match !== player.match) return;
    player.state = state;
    player.wake();
  };
  socket.on("sync", (match, { state }) => receive(match, state));
  socket.on("update", receive);
  return player;
}

async function reach(player, stateID) {
  while (!player.state || player.state._stateID < stateID) {
    await new Promise((wake) => (player.wake = wake));
  }
  return player.state;
}

async function playMatch(players, match) {
  for (const player of players) {
    Object.assign(player, { match, state: null });
    player.socket.emit("sync", match, player.id, undefined, 3);
    await reach(player, 0);
  }
  let state = players[0].state;
  while (!state.ctx.gameover) {
    const player = players[state.ctx.currentPlayer];
    const { G, _stateID } = await reach(player, state._stateID);
    const args = [legalCards(G.players[player.id].hand, G.trick)[0]];
    const move = { type: "MAKE_MOVE", payload: { type: "play", args, playerID: player.id } };
    const sent = performance.now();
    player.socket.emit("update", move, _stateID, match, player.id);
    state = await reach(player, _stateID + 1);
    latencies.push((performance.now() - sent) / 1000);
  }
}

for (let game = 0; game < games; game++) {
  (async () => {
    const players = [0, 1, 2].map(connect);
    for (let deal = 0; ; deal++) await playMatch(players, `${process.pid}-${game}-${deal}`);
  })();
}
setTimeout(() => (latencies = []), warmUp * 1000);
setTimeout(() => {
  process.stdout.write(JSON.stringify(latencies), () => process.exit(0));
}, (warmUp + seconds) * 1000);
