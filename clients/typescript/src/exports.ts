// What both entry points export.

export type { Connection } from "./caller.js";
export type { Calls } from "./calls.js";
export type { Client, FeedOptions } from "./client.js";
export { MeydanError, type Reason } from "./errors.js";
export type { GameList, Subject } from "./list.js";
export type { CallOptions, ClientOptions } from "./options.js";
export type { GameSession, GameUpdate } from "./session.js";
export type { Fairness } from "./throws.js";
export type { TokenSource } from "./tokens.js";
export type { GameView } from "./watcher.js";

export * from "./generated/meydan/v1/analysis_service_pb.js";
export * from "./generated/meydan/v1/arbiter_service_pb.js";
export * from "./generated/meydan/v1/error_pb.js";
export * from "./generated/meydan/v1/event_pb.js";
export * from "./generated/meydan/v1/game_pb.js";
export * from "./generated/meydan/v1/game_service_pb.js";
export * from "./generated/meydan/v1/kos_pb.js";
export * from "./generated/meydan/v1/mangala_pb.js";
export * from "./generated/meydan/v1/notification_service_pb.js";
export * from "./generated/meydan/v1/operator_service_pb.js";
export * from "./generated/meydan/v1/result_service_pb.js";
export * from "./generated/meydan/v1/side_pb.js";
