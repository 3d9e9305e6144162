import { createInterface } from "node:readline";
import { drive } from "./typescript.js";

const { connect } = await import(process.argv[2]);
const run = drive(connect, (message) => console.log(JSON.stringify(message)));
createInterface(process.stdin).on("line", (line) => run(JSON.parse(line)));
