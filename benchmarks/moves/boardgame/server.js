// A three-player trick game with hidden hands on boardgame.io: one deal a match, 24 moves.
// It has no bidding, scoring or clock, and short matches keep the file store's logs small.
// Usage: node server.js PORT [FOLDER]. With a folder it uses the file store.
const { INVALID_MOVE, PlayerView } = require("boardgame.io/core");
const { FlatFile, Server } = require("boardgame.io/server");
const { legalCards, PACK, winnerOf } = require("./tricks");

function play({ G, playerID, events }, card) {
  const player = G.players[playerID];
  if (!legalCards(player.hand, G.trick).includes(card)) return INVALID_MOVE;
  player.hand = player.hand.filter((held) => held !== card);
  G.trick.push({ seat: playerID, card });
  if (G.trick.length < 3) return events.endTurn();
  const next = winnerOf(G.trick);
  G.tricks.push({ cards: G.trick, winner: next });
  G.trick = [];
  return events.endTurn({ next });
}

const game = {
  name: "tricks",
  disableUndo: true,
  playerView: PlayerView.STRIP_SECRETS,
  setup: ({ random }) => {
    const pack = random.Shuffle(PACK);
    const players = [0, 1, 2].map((seat) => [seat, { hand: pack.slice(8 * seat, 8 * seat + 8) }]);
    return { players: Object.fromEntries(players), secret: pack.slice(24), trick: [], tricks: [] };
  },
  moves: { play: { move: play, client: false } },
  endIf: ({ G }) => G.tricks.length === 8,
};

const [port, dir] = process.argv.slice(2);
const server = Server({ games: [game], origins: [], db: dir && new FlatFile({ dir }) });
// Its run() takes a port but no address.
const listen = server.app.listen.bind(server.app);
server.app.listen = (number, done) => listen(number, "127.0.0.1", done);
server.run(Number(port));
