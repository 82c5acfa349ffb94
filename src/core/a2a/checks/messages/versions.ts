import type { Json } from '../../../json/json';
import { lacksHeaders } from '../../../model/checks/race';
import { requestPlace } from '../../../model/checks/rule';
import type { Exchange, Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import type { AgentEvent } from '../../events';
import type { A2aRuleSet, Asked } from '../check';
import { isStreamed, serviceParam } from '../inquiry';
import { defineRule, specLink } from '../rule';
import { MISSING_HEADERS } from '../sight';

const HEADER = 'A2A-Version';

const VERSION_HEADER = defineRule({
  id: 'a2a-version-header',
  number: 7,
  level: 'error',
  side: 'client',
  summary: 'Every request in 1.0 names its version, as major and minor.',
  fix: 'Send A2A-Version: 1.0 with each request, or once in the handshake of a socket.',
  sections: ['361-client-responsibilities'],
});

const WRONG_DIALECT = defineRule({
  id: 'a2a-wrong-dialect',
  number: 8,
  level: 'error',
  side: 'server',
  summary: 'An answer has the shapes of the version that was asked in.',
  fix: 'Answer in the version that was asked for, or refuse it with -32009.',
  sections: ['362-server-responsibilities', '1115-data-format-compliance'],
});

const VERSION_IGNORED = defineRule({
  id: 'a2a-version-ignored',
  number: 8,
  level: 'error',
  side: 'server',
  summary: 'A request that names another version is not served in 1.0. To name none is to name 0.3.',
  fix: 'Read A2A-Version, and refuse a version that the interface does not speak with -32009.',
  sections: ['362-server-responsibilities'],
});

/** The dialect that an event is plainly in, if that is not the one asked for. A slip or two is not that. */
function foreignDialect(asked: Asked, result: Json, { body }: AgentEvent): string | undefined {
  const isWrapped = body !== result;
  const hasKind = body.get('kind').exists;
  const isLegacyRpc = asked.version === '0.3' && asked.transport !== 'http+json';
  if (hasKind === isLegacyRpc && !(isLegacyRpc && isWrapped)) return undefined;
  const word = body.get('status').get('state').string ?? body.get('role').string ?? '';
  if (isLegacyRpc) return isWrapped || /^(TASK_STATE|ROLE)_/.test(word) ? '1.0' : undefined;
  const lacksWrapper = !isWrapped && (asked.verb === 'send' || isStreamed(asked));
  return lacksWrapper || (asked.version === '1.0' && /^[a-z]/.test(word)) ? '0.3’s JSON-RPC' : undefined;
}

/** Says whether the answer is in the right dialect. If not, every other rule would only repeat that. */
export function checkDialect(asked: Asked, result: Json, event: AgentEvent, message: Message): boolean {
  const dialect = foreignDialect(asked, result, event);
  if (dialect && !asked.isAssumed) {
    const text = `${asked.call.method} of A2A ${asked.version} was answered in the shape of ${dialect}.`;
    asked.report(WRONG_DIALECT, text, message, { at: result });
  }
  return !dialect;
}

export const VERSIONS: A2aRuleSet = {
  rules: [VERSION_HEADER, WRONG_DIALECT, VERSION_IGNORED],
  create() {
    /** A socket names its version once for all of its calls. */
    const judged = new WeakSet<Exchange>();
    return {
      asked(asked) {
        const { opener } = asked;
        const stated = serviceParam(asked, HEADER);
        if (asked.version !== '1.0' || judged.has(opener) || opener.request.follows !== undefined) return;
        judged.add(opener);
        // Later versions will keep most of these methods.
        if (/^[1-9]\d*\.\d+$/.test(stated ?? '')) return;
        if (stated === undefined && lacksHeaders(opener))
          return asked.cannotSee(VERSION_HEADER, MISSING_HEADERS);
        const named =
          stated === undefined
            ? 'names no version, which means 0.3'
            : `names the version “${oneLine(stated, 40)}”`;
        asked.report(
          VERSION_HEADER,
          `${asked.call.method} is a method of 1.0, and the request ${named}.`,
          requestPlace(opener, 'client'),
          {
            header: HEADER,
            spec: stated === undefined ? undefined : specLink('1421-a2a-version-header'),
          },
        );
      },
      answered({ asked, message, isFirst }) {
        if (!isFirst || asked.version !== '1.0' || lacksHeaders(asked.opener)) return;
        const stated = serviceParam(asked, HEADER);
        if (stated !== undefined && !/^0\.\d/.test(stated)) return;
        const named = stated === undefined ? 'no version, which means 0.3,' : oneLine(stated, 40);
        asked.report(VERSION_IGNORED, `The request named ${named} and was served in 1.0.`, message);
      },
    };
  },
};
