import { connect } from "meydan-client";
import { drive } from "./typescript.js";

const unsent = [];
let sending = Promise.resolve();
const send = () => unsent.length > 0 && fetch("/messages", { method: "POST", body: JSON.stringify(unsent.splice(0)) });
const run = drive(connect, (message) => {
  unsent.push(message);
  sending = sending.then(send);
});
new EventSource("/commands").onmessage = (event) => run(JSON.parse(event.data));
