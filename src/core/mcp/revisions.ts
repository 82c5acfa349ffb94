import { version } from '../../../package.json';

/** The revision with no handshake: version and capabilities travel in every request. */
export const MODERN_REVISION = '2026-07-28';

/** The revisions that open with `initialize`, newest first. */
export const LEGACY_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;

export const REVISIONS = [MODERN_REVISION, ...LEGACY_REVISIONS];

export const metaKey = (name: string): string => `io.modelcontextprotocol/${name}`;

export const CLIENT_INFO = { name: 'wirelens', version };

const ANSWERABLE = { elicitation: { form: {}, url: {} }, sampling: {} };
export const LEGACY_CAPABILITIES = { ...ANSWERABLE, roots: { listChanged: true } };
export const MODERN_CAPABILITIES = { ...ANSWERABLE, roots: {}, extensions: { [metaKey('tasks')]: {} } };

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;
export const URL_ELICITATION_REQUIRED = -32042;
