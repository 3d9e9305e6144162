import { play } from "./mobile1.js";

const [url, gameId, playerId, token] = process.argv.slice(2);
await play(url, gameId, playerId, async () => token);
