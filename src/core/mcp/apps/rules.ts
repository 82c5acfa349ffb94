/** The host reports these while an app runs, and they are kept as records. */
import { ONLY_DESCRIBED, type Rule } from '../../model/checks/rule';

const SPEC = 'https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx';

const rule = (
  id: string,
  section: string,
  facts: Pick<Rule, 'level' | 'summary' | 'fix' | 'caveat'>,
): Rule => ({
  id: `app-${id}`,
  side: 'server',
  scope: 'MCP Apps',
  spec: `${SPEC}#${section}`,
  ...facts,
});

export const RULES = {
  uri: rule('resource-uri', 'content-requirements', {
    level: 'error',
    summary: 'The URI of a tool’s app starts with ui://.',
    fix: 'Give the resource a ui:// URI, and name that in _meta.ui.resourceUri.',
  }),
  flatUri: rule('flat-resource-uri', 'resource-discovery', {
    level: 'note',
    summary: 'A tool names its app in _meta.ui.resourceUri, and not only in the deprecated "ui/resourceUri".',
    fix: 'Add _meta.ui.resourceUri to the tool.',
  }),
  missing: rule('resource-missing', 'resource-discovery', {
    level: 'error',
    summary: 'The resource that a tool names as its app exists, and has text or a blob.',
    fix: 'Answer resources/read for that URI with the app’s HTML.',
  }),
  mimeType: rule('mime-type', 'content-requirements', {
    level: 'error',
    summary: 'An app’s resource has the type text/html;profile=mcp-app.',
    fix: 'Set mimeType to text/html;profile=mcp-app in the contents that resources/read returns.',
  }),
  origin: rule('origin-unusable', 'ui-resource-format', {
    level: 'note',
    summary: 'Each domain in _meta.ui.csp is an origin, with a wildcard for subdomains at most.',
    fix: 'Write it as https://api.example.com or https://*.example.com.',
    caveat: ONLY_DESCRIBED,
  }),
  blocked: rule('blocked-by-policy', 'host-behavior', {
    level: 'note',
    summary: 'An app loads and connects only to what it declares in _meta.ui.csp.',
    fix: 'Bundle it into the HTML, or declare its origin in connectDomains, resourceDomains or frameDomains.',
    caveat: ONLY_DESCRIBED,
  }),
  shape: rule('message-invalid', 'communication-protocol', {
    level: 'error',
    summary: 'An app’s messages are JSON-RPC 2.0, with the params that their method requires.',
    fix: 'Post the message as an object, with "jsonrpc": "2.0" and every required member.',
  }),
  early: rule('before-initialize', 'standard-mcp-messages', {
    level: 'note',
    summary:
      'An app sends ui/initialize, and then ui/notifications/initialized, before it asks for anything.',
    fix: 'Await app.connect() first. Until then a host sends no tool input or result.',
    caveat: ONLY_DESCRIBED,
  }),
  notOffered: rule('method-not-offered', 'host-capabilities', {
    level: 'note',
    summary: 'An app asks only for what its host’s capabilities offer.',
    fix: 'Read hostCapabilities in the result of ui/initialize, and do without what it lacks.',
    caveat: ONLY_DESCRIBED,
  }),
  hiddenTool: rule('tool-not-visible', 'visibility', {
    level: 'note',
    summary: 'An app calls only tools that its server lists with "app" in their visibility.',
    fix: 'Add "app" to the tool’s _meta.ui.visibility. Every host must refuse the call without it.',
    caveat: ONLY_DESCRIBED,
  }),
  displayMode: rule('display-mode', 'requirements', {
    level: 'error',
    summary: 'An app asks only for a display mode that it has declared, and that its host offers.',
    fix: 'List the mode in appCapabilities.availableDisplayModes, and check the host’s list first.',
  }),
};

export const APP_RULES = Object.values(RULES);

/** `path` is in the message that was recorded last. */
export type ReportApp = (rule: Rule, message: string, path?: string) => void;
