import { version } from '../../../package.json';

/** The revision with no handshake: version and capabilities travel in every request. */
export const MODERN_REVISION = '2026-07-28';

/** The revisions of Streamable HTTP that open with `initialize`, newest first. */
export const LEGACY_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26'] as const;

export const metaKey = (name: string): string => `io.modelcontextprotocol/${name}`;

export const CLIENT_INFO = { name: 'wirelens', version };

const ELICITATION = { form: {}, url: {} };
export const LEGACY_CAPABILITIES = { elicitation: ELICITATION };
export const MODERN_CAPABILITIES = { elicitation: ELICITATION, extensions: { [metaKey('tasks')]: {} } };

export const UNSUPPORTED_VERSION = -32022;
