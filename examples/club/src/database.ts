import Sqlite, { type Database } from "better-sqlite3";

export type { Database };

/** Times are milliseconds since 1970. Of a secret, only its hash is kept. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS members (id TEXT PRIMARY KEY, name TEXT NOT NULL DEFAULT '');
  CREATE TABLE IF NOT EXISTS devices (secret_hash TEXT PRIMARY KEY, member TEXT NOT NULL REFERENCES members);
  CREATE TABLE IF NOT EXISTS device_links (member TEXT PRIMARY KEY REFERENCES members, secret_hash TEXT NOT NULL UNIQUE, expires INTEGER NOT NULL);

  -- request is a CreateGameRequest as JSON, in which an open seat is empty.
  CREATE TABLE IF NOT EXISTS invitations (
    id TEXT PRIMARY KEY, host TEXT NOT NULL, request TEXT NOT NULL, is_rematch INTEGER NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS invitees (
    invitation TEXT NOT NULL REFERENCES invitations ON DELETE CASCADE, member TEXT NOT NULL, has_accepted INTEGER NOT NULL, PRIMARY KEY (invitation, member));
  CREATE INDEX IF NOT EXISTS invitees_by_member ON invitees (member);
  CREATE TABLE IF NOT EXISTS new_games (member TEXT NOT NULL, time INTEGER NOT NULL);
  CREATE INDEX IF NOT EXISTS new_games_by_member ON new_games (member, time);

  CREATE TABLE IF NOT EXISTS results (
    number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, game TEXT NOT NULL,
    first TEXT NOT NULL, second TEXT NOT NULL, verdict INTEGER NOT NULL, is_annulled INTEGER NOT NULL);
`;

export function openDatabase(path: string): Database {
  const database = new Sqlite(path);
  database.pragma("journal_mode = WAL");
  // A result is acknowledged once it is stored, so it must outlast a loss of power.
  database.pragma("synchronous = FULL");
  database.exec(SCHEMA);
  return database;
}
