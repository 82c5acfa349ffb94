import type { JsonObject } from '../../json/values';

export const FORMAT = 'wirelens';

/** Turns one line of a version into the lines of the next: none, one or several. It sees the first line too. */
type Upgrader = (line: JsonObject) => JsonObject[];

/**
 * The first upgrades version 1 to 2, and so on. Adding one raises the version that is written; add a fixture
 * of the new version to e2e/fixtures with it. A new optional member or record type needs no new version.
 * `tap --save` raises an older file's number and keeps its lines, so one that changes lines must be applied there too.
 */
const UPGRADERS: Upgrader[] = [
  // Version 2 only adds, but a reader of version 1 would take a tap's own bytes for the server's.
  (line) => [line],
];

export const VERSION = UPGRADERS.length + 1;

export const upgraded = (line: JsonObject, version: number): JsonObject[] =>
  UPGRADERS.slice(version - 1).reduce((lines, upgrade) => lines.flatMap(upgrade), [line]);
