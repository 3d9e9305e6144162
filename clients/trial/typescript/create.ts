import { seatAgainstBot } from "./backends1.js";

const [url, token, playerId] = process.argv.slice(2);
console.log(await seatAgainstBot(url, token, playerId));
