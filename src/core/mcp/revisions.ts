import { version } from '../../../package.json';
import { memoized } from '../capture/memoized';

/** The revision with no handshake: version and capabilities travel in every request. */
export const MODERN_REVISION = '2026-07-28';

export const NOVEMBER_2025 = '2025-11-25';
export const JUNE_2025 = '2025-06-18';
export const MARCH_2025 = '2025-03-26';
export const NOVEMBER_2024 = '2024-11-05';

/** The revisions that open with `initialize`, newest first. */
export const LEGACY_REVISIONS = [NOVEMBER_2025, JUNE_2025, MARCH_2025, NOVEMBER_2024] as const;

export const REVISIONS = [MODERN_REVISION, ...LEGACY_REVISIONS];

export const knownRevision = (version: unknown): string | undefined =>
  REVISIONS.find((known) => known === version);

export const isLegacy = (revision: string | undefined): revision is string =>
  revision !== undefined && revision !== MODERN_REVISION;

export const SESSION_HEADER = 'Mcp-Session-Id';
export const VERSION_HEADER = 'MCP-Protocol-Version';

export const metaKey = memoized((name) => `io.modelcontextprotocol/${name}`);

export const CLIENT_INFO = { name: 'wirelens', version };

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

export const RESOURCE_NOT_FOUND = -32002;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;
export const URL_ELICITATION_REQUIRED = -32042;

/** Whether an error's code is one that only 2026-07-28 defines. */
export const isModernError = (code: number | undefined): boolean =>
  code === HEADER_MISMATCH || code === MISSING_CAPABILITY || code === UNSUPPORTED_VERSION;
