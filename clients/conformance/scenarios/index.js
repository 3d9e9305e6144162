export * from "./backends.js";
export * from "./blitz.js";
export * from "./moves.js";
export * from "./streams.js";
export * from "./throws.js";
export * from "./transports.js";
export * from "./views.js";
