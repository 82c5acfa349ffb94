/** Rules on the version that a request states, and the version that it is answered in. */
import type { Json } from '../../../json/json';
import { REQUEST_HEADERS } from '../../../model/checks/evidence';
import { requestPlace } from '../../../model/checks/rule';
import type { Exchange, Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { encodingOf } from '../../bindings/binding';
import type { AgentEvent } from '../../events';
import { isResent, isStreamed, serviceParam } from '../call';
import type { A2aRuleSet, CheckedCall } from '../context';
import { sections, specLink, type A2aRule } from '../rule';

const HEADER = 'A2A-Version';

const VERSION_HEADER: A2aRule = {
  id: 'a2a-version-header',
  number: 7,
  level: 'error',
  side: 'client',
  summary: 'Every request in 1.0 states its version, as major and minor.',
  fix: 'Send A2A-Version: 1.0 with each request, or once in the handshake of a socket.',
  ...sections('361-client-responsibilities'),
};

const WRONG_DIALECT: A2aRule = {
  id: 'a2a-wrong-dialect',
  number: 8,
  level: 'error',
  side: 'server',
  summary: 'A response is in the format of its request’s version.',
  fix: 'Answer in the version that was asked for, or refuse it with -32009.',
  ...sections('362-server-responsibilities', '1115-data-format-compliance'),
};

const VERSION_IGNORED: A2aRule = {
  id: 'a2a-version-ignored',
  number: 8,
  level: 'error',
  side: 'server',
  summary: 'A request that states another version is not served in 1.0. No version means 0.3.',
  fix: 'Read A2A-Version, and refuse a version that the interface does not speak with -32009.',
  ...sections('362-server-responsibilities'),
};

/** The encoding that an event is clearly in, if that is not the one asked for. One wrong member is not enough. */
function otherEncoding(call: CheckedCall, result: Json, { body }: AgentEvent): string | undefined {
  const isWrapped = body !== result;
  const hasKind = body.get('kind').exists;
  const isLegacyRpc = encodingOf(call) === '0.3';
  if (hasKind === isLegacyRpc && !(isLegacyRpc && isWrapped)) return undefined;
  const word = body.get('status').get('state').string ?? body.get('role').string ?? '';
  if (isLegacyRpc) return isWrapped || /^(TASK_STATE|ROLE)_/.test(word) ? '1.0' : undefined;
  const lacksWrapper = !isWrapped && (call.verb === 'send' || isStreamed(call));
  return lacksWrapper || (call.version === '1.0' && /^[a-z]/.test(word)) ? '0.3’s JSON-RPC' : undefined;
}

/** Returns whether the result is in the right encoding. If it is not, the other rules would only repeat that. */
export function checkEncoding(call: CheckedCall, result: Json, event: AgentEvent, message: Message): boolean {
  const encoding = otherEncoding(call, result, event);
  if (encoding && !call.isInferred) {
    const text = `${call.method} of A2A ${call.version} was answered in the format of ${encoding}.`;
    call.report(WRONG_DIALECT, text, message, { at: result });
  }
  return !encoding;
}

const versionText = (stated: string | undefined): string =>
  stated === undefined ? 'no version, which means 0.3' : `the version “${oneLine(stated, 40)}”`;

export const VERSIONS: A2aRuleSet = {
  rules: [VERSION_HEADER, WRONG_DIALECT, VERSION_IGNORED],
  create() {
    /** A socket states its version once for all of its calls. */
    const checked = new WeakSet<Exchange>();
    return {
      request(call) {
        const { http } = call;
        const stated = serviceParam(call.serviceParams, HEADER);
        if (call.version !== '1.0' || checked.has(http) || isResent(http)) return;
        checked.add(http);
        // Later versions will keep most of these methods.
        if (/^[1-9]\d*\.\d+$/.test(stated ?? '')) return;
        const text = `${call.method} is a method of 1.0, but the request states ${versionText(stated)}.`;
        call.report(VERSION_HEADER, text, requestPlace(http, 'client'), {
          header: HEADER,
          needs: [stated === undefined && REQUEST_HEADERS],
          spec: stated === undefined ? undefined : specLink('1421-a2a-version-header'),
        });
      },
      result({ call, message, isFirst }) {
        if (!isFirst || call.version !== '1.0') return;
        const stated = serviceParam(call.serviceParams, HEADER);
        if (stated !== undefined && !/^0\.\d/.test(stated)) return;
        const text = `The request stated ${versionText(stated)}, but was served in 1.0.`;
        call.report(VERSION_IGNORED, text, message, { needs: [stated === undefined && REQUEST_HEADERS] });
      },
    };
  },
};
