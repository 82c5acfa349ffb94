import type { Json } from '../../../json/json';
import { asObject } from '../../../json/values';
import type { ReportDetails, Rule } from '../../../model/checks/rule';
import { listOf } from '../../lists';
import { JUNE_2025, MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { nameText } from '../facts';
import type { McpRuleSet } from '../rule-set';
import type { Payload } from '../schema/payload';

const META_KEY: Rule = {
  id: 'mcp-meta-key',
  number: 53,
  level: 'error',
  side: 'sender',
  scope: `${JUNE_2025} and later`,
  summary:
    'A key of _meta is an optional prefix and a name, which begins and ends with a letter or a digit. An unusual character inside the name is a warning.',
  fix: 'Rename the key, for example to com.example/my-key.',
  spec: specLink('basic#meta'),
};

const EXTENSION_ID: Rule = {
  id: 'mcp-extension-id',
  number: 53,
  level: 'error',
  side: 'server',
  scope: MODERN_REVISION,
  summary: 'An extension’s identifier is a key of _meta that has a prefix.',
  fix: 'Rename the extension, for example to com.example/my-extension.',
  spec: specLink('basic/versioning#extension-negotiation'),
};

const LABEL = /^[a-z]([a-z\d-]*[a-z\d])?$/i;
const NAME = /^([a-z\d](.*[a-z\d])?)?$/is;

const nameIn = (key: string): string => key.slice(key.indexOf('/') + 1);

function isKey(key: string): boolean {
  const slash = key.indexOf('/');
  const labels = slash === -1 ? [] : key.slice(0, slash).split('.');
  return NAME.test(nameIn(key)) && labels.every((label) => LABEL.test(label));
}

/** Such as the second slash of `openai/toolInvocation/invoking`, which ChatGPT's apps use. */
const hasOddName = (key: string): boolean => /[^\w.-]/.test(nameIn(key));

const ODD_NAME: ReportDetails = {
  level: 'warning',
  caveat: 'A name MAY have hyphens, underscores and dots inside it, but no MUST rules out other characters.',
};

/** The payload itself, and the items of a list. */
function holdersIn({ kind, method, json }: Payload): Json[] {
  const list = kind === 'result' && listOf(method);
  return list ? [json, ...json.get(list.member).items] : [json];
}

export const META_KEYS: McpRuleSet = {
  rules: [META_KEY, EXTENSION_ID],
  create: ({ report }) => ({
    payload(payload) {
      const { kind, method, json, message, revision } = payload;
      // Most messages end here.
      const holdsOthers = kind === 'result' && (method === 'server/discover' || listOf(method));
      if (!holdsOthers && asObject(json.value)._meta === undefined) return;
      if (revision < JUNE_2025 || kind === 'error') return;
      if (kind === 'result' && method === 'server/discover') {
        const extensions = json.get('capabilities').get('extensions');
        const id = extensions.keys.find((key) => !key.includes('/') || !isKey(key));
        if (id !== undefined)
          report(EXTENSION_ID, `“${nameText(id)}” is not a prefix, a slash and a name.`, message, {
            at: extensions.get(id),
          });
      }
      const metas = holdersIn(payload).map((holder) => holder.get('_meta'));
      const keys = metas.flatMap((meta) => meta.keys.map((key) => ({ key, meta })));
      // An SDK puts the same key on every item, so one finding is enough.
      const broken = keys.find(({ key }) => !isKey(key));
      const { key, meta } = broken ?? keys.find((each) => hasOddName(each.key)) ?? {};
      if (!key || !meta) return;
      const details = { at: meta.get(key), spec: specLink('basic#meta', revision), ...(!broken && ODD_NAME) };
      const fault = broken ? 'is not a valid key of _meta' : 'has an unusual character for a key of _meta';
      report(META_KEY, `“${nameText(key)}” ${fault}.`, message, details);
    },
  }),
};
